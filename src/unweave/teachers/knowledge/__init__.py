"""The teacher for a knowledge base: what is known about a page's subject labels the page."""

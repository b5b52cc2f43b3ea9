"""A page, its text as a person sees it, its embedded JSON, and the places where values stand."""

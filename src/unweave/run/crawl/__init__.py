"""Crawling a site. Scrapy downloads, in a process of its own; this process chooses the links and keeps the state."""

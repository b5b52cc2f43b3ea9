"""Entities and their facts: reading them, finding them on pages, and writing new ones. Only RDF needs an extra."""

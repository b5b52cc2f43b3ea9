"""Repairing a wrapper after its site has changed."""

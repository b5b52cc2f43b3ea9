"""The studio: a local web application over a project folder."""

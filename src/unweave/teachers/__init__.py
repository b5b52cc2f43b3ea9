"""Teachers make labels: from examples, recognizers, dictionaries, a knowledge base or alignment."""

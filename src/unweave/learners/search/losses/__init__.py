"""How far a rule is from the labels: exact for examples, tolerant for alignment, a likelihood for noisy labels."""

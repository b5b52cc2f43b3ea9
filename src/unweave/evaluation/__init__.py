"""Output against truth: against true records, or against the labels that a rule was learned from."""

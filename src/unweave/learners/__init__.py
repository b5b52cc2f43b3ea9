"""Learners make rules from labels."""

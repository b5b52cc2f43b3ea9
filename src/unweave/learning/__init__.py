"""Joining a teacher to a learner: choosing the method, converting, and assembling the wrapper."""

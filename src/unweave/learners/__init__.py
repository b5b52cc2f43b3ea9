"""Learners make rules from labels. Each is imported when it is first used."""

from importlib import import_module

from unweave.labels import Learner
from unweave.methods import check_method


def learner(method: str) -> Learner:
    check_method(method)
    learn_field: Learner = import_module(f"unweave.learners.{method}").learn_field
    return learn_field

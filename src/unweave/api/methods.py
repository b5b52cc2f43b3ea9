"""The learners by name. Each is imported when it is first used."""

from importlib import import_module

from unweave.errors import InputError
from unweave.labels import Learner

METHODS = ("auto", "selector", "delimiters", "yebra", "vote", "forest")


def check_method(method: str) -> None:
    if method not in METHODS:
        raise InputError(f"There is no method {method!r}. Choose one of {', '.join(METHODS)}.")


def learner(method: str) -> Learner:
    check_method(method)
    learn_field: Learner = import_module(f"unweave.learners.{method}").learn_field
    return learn_field

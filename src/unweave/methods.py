"""The names that `method` takes."""

from unweave.errors import InputError

METHODS = ("auto", "selector", "delimiters", "yebra", "vote", "forest")


def check_method(method: str) -> None:
    if method not in METHODS:
        raise InputError(f"There is no method {method!r}. Choose one of {', '.join(METHODS)}.")

"""The errors that a user can cause. Each message names the input and the remedy."""


class UnweaveError(Exception):
    """The base of every error that unweave raises on purpose."""


class InputError(UnweaveError):
    """A page, a file or an argument cannot be used as it is."""


class LearningError(UnweaveError):
    """The input was readable, but no sound wrapper follows from it."""

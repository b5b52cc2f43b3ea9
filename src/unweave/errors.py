"""The errors that a user can cause. Each message names the input and the remedy."""


class UnweaveError(Exception):
    """The base of every error that unweave raises on purpose.

    `option` ends the message with a remedy that only the command line has. `plain` is the message without it.
    """

    def __init__(self, plain: str = "", option: str = "") -> None:
        super().__init__(f"{plain} {option}" if option else plain)
        self.plain, self.option = plain, option


class InputError(UnweaveError):
    """A page, a file or an argument cannot be used as it is."""


class LearningError(UnweaveError):
    """The input was readable, but no sound wrapper follows from it."""


class NoRule(LearningError):
    """One method cannot express a field, which another may."""

    def __init__(self, problem: str) -> None:
        super().__init__(f"{problem}, or try another method.")
        self.problem = problem

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return NoRule, (self.problem,)


class ValueNotFound(LearningError):
    """An example's value is not on its page."""

    nearest = ""
    """The text there that is most like it."""


def reason_of(error: BaseException) -> str:
    """The system's own words, without their number, if they lie behind another library's error."""
    cause: BaseException | None = error
    while cause and not (isinstance(cause, OSError) and cause.strerror):
        cause = cause.__cause__ or cause.__context__
    return str(cause.strerror if isinstance(cause, OSError) else error).rstrip(".") or type(error).__name__


def in_words(error: UnweaveError | OSError) -> str:
    if not isinstance(error, OSError):
        return str(error)
    return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror or error}."

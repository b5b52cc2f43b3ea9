"""What went wrong, in the studio's own words, which know of no command line and no error numbers."""

from unweave.errors import UnweaveError
from unweave.sources.refs import Failure

_LOG_IN = "If the site needs a login, save the page from your browser once it has loaded, and add that file."
_DETAILS = {"HTTP 401": _LOG_IN, "HTTP 403": _LOG_IN, "HTTP 429": "Try again later.", "timed out": "Try again later."}
"""For the causes whose own details name an option."""


def in_words(problem: Exception | Failure) -> str:
    if isinstance(problem, Failure):
        return f"{problem.cause[0].upper()}{problem.cause[1:]}. {_DETAILS.get(problem.cause, problem.detail)}".strip()
    if isinstance(problem, OSError) and problem.strerror:
        which = f"{problem.filename} cannot be used" if problem.filename else "That failed"
        return f"{which}: {problem.strerror.lower()}."
    return problem.plain if isinstance(problem, UnweaveError) else str(problem)

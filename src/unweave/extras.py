"""Optional libraries, and the message that their absence gives."""

from importlib.util import find_spec

from unweave.errors import UnweaveError


def require(module: str, extra: str, purpose: str) -> None:
    """Call before importing an optional library, so that its absence names the install command."""
    if find_spec(module) is None:
        raise UnweaveError(
            f"{purpose} needs {module}, which is not installed. In unweave's folder, run: pip install '.[{extra}]'"
        )

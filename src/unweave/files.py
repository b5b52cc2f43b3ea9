"""Writing a file so that a failure or an interruption leaves the old one whole."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from unweave.numbering import numbered

StrPath = str | os.PathLike[str]


@contextmanager
def replacing(path: StrPath) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` once the block has ended well."""
    if os.path.exists(path) and not os.path.isfile(path):
        yield Path(path)  # a device or a pipe is written to, never replaced
        return
    target = Path(os.path.realpath(path))
    scratch = target.with_name(f".{target.stem}.{os.urandom(4).hex()}.partial{target.suffix}")
    try:
        yield scratch
        if target.exists():
            scratch.chmod(target.stat().st_mode)
        scratch.replace(target)
    except OSError as error:
        if error.filename == str(scratch):
            error.filename = os.fspath(path)
        raise
    finally:
        scratch.unlink(missing_ok=True)


def unused_name(wanted: Path) -> str:
    """`site.json`, or if that is taken, `site-2.json` and so on."""
    names = map(wanted.with_stem, numbered(wanted.stem, "-"))
    return str(next(name for name in names if not os.path.lexists(name)))

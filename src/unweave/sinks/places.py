"""Where output goes: a local file or an fsspec path, which a failure leaves as it was."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

from unweave.errors import InputError
from unweave.files import replacing
from unweave.storage import MEMBER, is_local, is_url, remote

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextmanager
def writing(path: str) -> Iterator[Path]:
    """A local scratch file that becomes `path` once the block has ended well."""
    if is_local(path):
        check_folder(path)
    try:
        with (replacing if is_local(path) else _uploading)(path) as scratch:
            yield scratch
    except OSError as error:
        if error.errno in _NO_ROOM:
            error.filename = error.filename or path  # a failed write does not say to which file
        raise


@contextmanager
def _uploading(path: str) -> Iterator[Path]:
    if is_url(path):
        raise InputError(f"{path} is a web address, and cannot be written to. Give a path.")
    from tempfile import TemporaryDirectory

    system, inner = remote(path)
    with TemporaryDirectory() as folder:
        yield (scratch := Path(folder, "output"))
        parent, _, name = inner.rpartition("/")
        partial = f"{parent}/.{name}.{os.urandom(4).hex()}.partial"
        system.makedirs(parent, exist_ok=True)
        system.put_file(str(scratch), partial)
        system.mv(partial, inner)


def check_folder(path: str) -> None:
    folder = os.path.dirname(path) or "."
    if not os.path.isdir(folder):
        raise InputError(f"{path} cannot be written, as there is no folder {folder}. Create it first.")


def folder_of(path: str | None) -> str | None:
    """What the relative paths in an output file start from; None where that is the working folder or nothing."""
    if path is None or (os.path.exists(path) and not os.path.isfile(path)):
        return None
    if not is_local(path):
        return path.rpartition("/")[0]
    folder = os.path.realpath(os.path.dirname(path))
    return None if folder == os.getcwd() else folder


def seen_from(folder: str, name: str) -> str:
    """A page's name as a file in that folder must give it."""
    if os.path.isabs(name) or not is_local(name):
        return name
    path = name.partition(MEMBER)[0]
    home = os.path.dirname(path)
    if not home and not os.path.exists(path) and not os.path.exists(name):
        return name  # standard input, or a page that was never a file
    return _route(folder, os.getcwd(), home) + name[len(home) :].lstrip("/" + os.sep)


@lru_cache(maxsize=64)
def _route(folder: str, working_folder: str, home: str) -> str:
    whole = os.path.normpath(os.path.join(working_folder, home))
    on_one_drive = os.path.splitdrive(whole)[0].lower() == os.path.splitdrive(folder)[0].lower()
    route = os.path.relpath(whole, folder) if is_local(folder) and on_one_drive else whole
    return "" if route == "." else route.replace(os.path.sep, "/") + "/"

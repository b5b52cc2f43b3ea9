"""Recognizers by name, and the user's own: a pattern, a word list, or a function from an installed package."""

import re
from collections.abc import Iterable, Iterator
from importlib.metadata import entry_points
from pathlib import Path

from unweave.errors import InputError
from unweave.values.patterns import compile_pattern
from unweave.values.recognizers import KINDS, RECOGNIZERS, Recognizer
from unweave.values.text import Span

ENTRY_POINTS = "unweave.recognizers"
WORD_LIST_BYTES = 20_000_000
_LONGEST_PHRASE = 40  # tokens
_TOKEN = re.compile(r"[\u3040-\u9fff]|[^\W_\u3040-\u9fff]+|\S")

Spec = str | Recognizer | Iterable[str]
"""A kind or an entry point's name, `pattern:RE2`, `words:FILE`, a function, or the words themselves."""


def recognizer(spec: Spec) -> Recognizer:
    if callable(spec):
        return spec
    if isinstance(spec, re.Pattern):
        return from_pattern("(?i)" * bool(spec.flags & re.IGNORECASE) + spec.pattern)
    if not isinstance(spec, Iterable):
        raise InputError(f"A recognizer is a name, a list of words or a function, not {spec!r}.")
    if not isinstance(spec, str):
        return from_words(spec)
    if spec.startswith("pattern:"):
        return from_pattern(spec.removeprefix("pattern:"))
    if spec.startswith("words:"):
        return from_words(_read_lines(Path(spec.removeprefix("words:"))))
    return RECOGNIZERS.get(spec.lower().replace("-", "_").replace("e_mail", "email")) or _installed(spec)


def _installed(name: str) -> Recognizer:
    installed = entry_points(group=ENTRY_POINTS)
    if name not in installed.names:
        names = ", ".join([*KINDS, *sorted(installed.names)])
        raise InputError(f"There is no recognizer {name!r}. Choose one of {names}, or give pattern:RE2 or words:FILE.")
    try:
        loaded: Recognizer = installed[name].load()
    except (ImportError, AttributeError) as error:
        raise InputError(f"The recognizer {name!r} does not load: {error}. Reinstall its package.") from None
    return loaded


def from_pattern(pattern: str) -> Recognizer:
    """The value is each match's first group, or the whole match."""
    try:
        compiled = compile_pattern(pattern)
    except ValueError as error:
        raise InputError(f"A recognizer cannot be made: {error}. Correct the pattern.") from None
    group = min(compiled.groups, 1)
    return lambda text: [found.span(group) for found in compiled.finditer(text) if found[group]]


def from_words(words: Iterable[str]) -> Recognizer:
    """Finds whole words and phrases whatever their case and spacing, the longest first."""
    phrases = {tuple(_TOKEN.findall(_plain(str(word)))) for word in words} - {()}
    if not phrases:
        raise InputError("A recognizer's word list is empty. Give one word or phrase a line.")
    lengths: dict[str, set[int]] = {}
    for phrase in phrases:
        if len(phrase) <= _LONGEST_PHRASE:
            lengths.setdefault(phrase[0], set()).add(len(phrase))

    def spans(text: str) -> Iterator[Span]:
        tokens = list(_TOKEN.finditer(text))
        keys, at = tuple(_plain(token[0]) for token in tokens), 0
        while at < len(keys):
            fitting = (n for n in lengths.get(keys[at], ()) if at + n <= len(keys) and keys[at : at + n] in phrases)
            length = max(fitting, default=0)
            if length:
                yield tokens[at].start(), tokens[at + length - 1].end()
            at += length or 1

    return spans


def _plain(text: str) -> str:
    return text.casefold().replace("’", "'").replace("–", "-")


def _read_lines(path: Path) -> list[str]:
    if not path.is_file():
        raise InputError(f"The word list {path} is not a file. Give a text file with one word or phrase a line.")
    if path.stat().st_size > WORD_LIST_BYTES:
        raise InputError(f"{path} is over the limit of {WORD_LIST_BYTES // 10**6} MB for a word list. Shorten it.")
    try:
        return path.read_text("utf-8-sig").splitlines()
    except UnicodeDecodeError:
        raise InputError(f"The word list {path} is not UTF-8 text. Save it as UTF-8.") from None

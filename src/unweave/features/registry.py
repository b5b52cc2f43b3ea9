"""The features by name, and how users add their own."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Literal, TypeVar, get_args

from unweave.errors import InputError
from unweave.page.dom import Scope
from unweave.page.page import Page

Value = str | float | frozenset[str] | None
Read = Callable[[Page, Scope], Value]
_Read = TypeVar("_Read", bound=Read)
Kind = Literal["word", "words", "flag", "number"]
Group = Literal["name", "label", "context", "font", "nearby", "position", "shape"]

ENTRY_POINTS = "unweave.features"
TYPES: dict[Kind, tuple[type, ...]] = {
    "word": (str, type(None)),
    "words": (frozenset,),
    "flag": (bool,),
    "number": (float, int),
}


@dataclass(frozen=True, slots=True)
class Feature:
    """Something that can be said of a node. Nothing is computed until `read` is called."""

    name: str
    kind: Kind
    """A word is a str or None, words are a frozenset, a flag is a bool and a number is an int or a float."""
    group: Group
    """What it describes. The groups are listed from the steadiest across a site's pages to the least steady."""
    read: Read
    key: Callable[[str], str] | None = None
    """Words with the same key count as equal."""

    def value(self, page: Page, node: Scope) -> Value:
        """What `read` gives, in the form in which it is compared."""
        value = self.read(page, node)
        if not isinstance(value, TYPES[self.kind]):
            raise InputError(
                f"The feature {self.name!r} is declared as {self.kind!r}, so it must return "
                f"{TYPES[self.kind][0].__name__}, not {type(value).__name__}."
            )
        return self.key(value) if self.key and isinstance(value, str) else value


_features: dict[str, Feature] = {}


def feature(kind: Kind, group: Group = "name", key: Callable[[str], str] | None = None) -> Callable[[_Read], _Read]:
    """Add the decorated function of a page and a node to the catalogue, under the function's name."""
    for given, choices in ((kind, get_args(Kind)), (group, get_args(Group))):
        if given not in choices:
            raise InputError(f"A feature cannot be declared as {given!r}. Choose one of {', '.join(choices)}.")

    def add(read: _Read) -> _Read:
        known = _features.get(read.__name__)
        if known and known.read.__module__ != read.__module__:
            raise InputError(f"{known.read.__module__} already has a feature {known.name!r}. Rename the function.")
        _features[read.__name__] = Feature(read.__name__, kind, group, read, key)
        return read

    return add


def feature_named(name: str) -> Feature:
    if name not in _features:
        _load_installed()
    if name not in _features:
        raise InputError(
            f"The wrapper tests the feature {name!r}, which is not in the catalogue. "
            "Import the module that defines it before loading the wrapper, or install the package that provides it."
        )
    return _features[name]


def catalogue(*groups: Group) -> list[Feature]:
    """The features of these groups, or all, the steadiest group first. Users' own come first in their group."""
    _load_installed()

    def rank(entry: Feature) -> tuple[int, str]:
        module = entry.read.__module__
        return get_args(Group).index(entry.group), "~" if module.startswith(f"{__package__}.") else module

    return sorted((entry for entry in _features.values() if not groups or entry.group in groups), key=rank)


@cache
def _load_installed() -> None:
    from importlib.metadata import entry_points

    for entry in entry_points(group=ENTRY_POINTS):
        try:
            entry.load()
        except ImportError as error:
            raise InputError(f"The features in {entry.value} do not load: {error}. Mend or remove it.") from error

"""Short names for classes and properties, and finding the one that a user means."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from difflib import get_close_matches

from unweave.errors import InputError
from unweave.knowledge.graph import PREFIXES, local_name
from unweave.knowledge.model import NAME, Knowledge, Path
from unweave.values.words import as_name

_LISTED = 12
_NUMBERED = re.compile(r"[A-Z]+_?\d+")


def short_names(iris: Iterable[str], knowledge: Knowledge) -> dict[str, str]:
    """Local names; those that would clash, with each other or with the subject's field, get their prefixes."""
    local = {iri: knowledge.titles.get(iri) or _readable(iri, knowledge) for iri in iris}
    counts = Counter([NAME, *local.values()])
    names: dict[str, str] = {}
    for iri, name in local.items():
        name = f"{_prefix(iri, knowledge)}_{name}" if counts[name] > 1 or name.startswith("_") else name
        names[iri] = _unused(name, names.values())
    return names


def _readable(iri: str, knowledge: Knowledge) -> str:
    """A mere number, such as Wikidata's P50, gives way to its label."""
    local = local_name(iri) or iri
    title = title_of(iri, knowledge)
    return (as_name(title) if title != local and _NUMBERED.fullmatch(local) else "") or local


def field_names(paths: Iterable[Path], knowledge: Knowledge) -> dict[Path, str]:
    """`author` for a predicate, `author_birthPlace` for a path of two, and `name` for the subject."""
    paths = list(paths)
    firsts = short_names(dict.fromkeys(path[0] for path in paths if path), knowledge)
    names: dict[Path, str] = {}
    for path in sorted(paths, key=len):
        name = "_".join([firsts[path[0]], *(_readable(iri, knowledge) for iri in path[1:])]) if path else NAME
        names[path] = _unused(name, names.values())
    return {path: names[path] for path in paths}


def _unused(name: str, taken: Iterable[str]) -> str:
    taken, number, numbered = set(taken), 1, name
    while numbered in taken:
        number += 1
        numbered = f"{name}_{number}"
    return numbered


def _prefix(iri: str, knowledge: Knowledge) -> str:
    space = iri.removesuffix(local_name(iri))
    stated = (name for name, known in (*knowledge.prefixes.items(), *PREFIXES.items()) if known == space)
    return next(stated, None) or local_name(space).removeprefix("www.").partition(".")[0]


def title_of(iri: str, knowledge: Knowledge) -> str:
    """What the knowledge itself calls a class or a property: "author" for Wikidata's P50."""
    described = knowledge.entities.get(iri) or knowledge.entities.get(iri.replace(PREFIXES["wdt"], PREFIXES["wd"]))
    return described.names[0] if described and described.names else knowledge.titles.get(iri) or local_name(iri)


def expand(name: str, knowledge: Knowledge) -> str:
    prefix, colon, local = name.partition(":")
    space = (PREFIXES | knowledge.prefixes).get(prefix) if colon else None
    return space + local if space else name.strip("<>")


def choose(wanted: str, names: Mapping[str, str], knowledge: Knowledge, what: str) -> str:
    """The address that a user means by a short name, a prefixed name, a title or the address itself."""
    exact = [iri for iri, name in names.items() if wanted == name or expand(wanted, knowledge) == iri]
    bare = wanted.rpartition(":")[2].casefold()
    found = exact or [iri for iri in names if bare in (local_name(iri).casefold(), title_of(iri, knowledge).casefold())]
    if len(found) == 1:
        return found[0]
    if found:
        raise InputError(f"The {what} {wanted!r} may be {' or '.join(names[iri] for iri in found)}. Give one of them.")
    offered = get_close_matches(wanted, names.values()) or list(names.values())[:_LISTED]
    has = f"It has {', '.join(offered)}" if offered else "It has none"
    raise InputError(f"{knowledge.origin} has no {what} {wanted!r}. {has}.", "`unweave classes` lists them all.")

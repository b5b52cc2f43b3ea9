"""What a class or an id says of its element: what it is, only how it looks, or nothing that lasts."""

import re
from collections import Counter
from functools import lru_cache

from unweave.page.page import Page
from unweave.values.words import RUNS

_LAYOUT = re.compile(
    r"(?:^|[-_])(?:active|selected|current|first|last|odd|even|alt|open|closed|hover|focus|visible|loaded|lazy\w*|"
    r"clearfix|clear|left|right|center|bold|italic|(?:upper|lower)case|underline|small|large|xs|sm|md|lg|xl|flex|hidden|\w*align\w*)(?:$|[-_])"
    r"|^(?:-?[mp][trblxyse]?|[whz]|col|text|font|bg|color|border|gap|grid|justify|items|is|has|no|tag|category|size|d)-"
    r"|^(?:row|col|block|inline|relative|absolute|container|wrapper|inner)$|[:\[/!]"
)
_LOOKS = (
    "active align alt anchor block body bold bottom box btn button card cell center clean clear cleared clearfix col "
    "column container content copy dark data default detail details div el element emphasis entry even field first "
    "flex font gray grey grid group header heavy height hidden holder icon info inline inner italic item items label "
    "large last left light line link list main media medium meta metadata module muted normal odd outer primary "
    "result results right row scope search secondary selected small span string strong style sub text thin tight tiny "
    "top truncate txt value visible width wrap wrapper"
)
LAYOUT_WORDS = frozenset(_LOOKS.split())
_CLASSES = re.compile(rb' class="([^"<>]{1,300})"')
_FAMILY = re.compile(r"(?:[A-Za-z]+[-_]+){1,2}(?=[A-Za-z])")
_LIBRARY_PREFIX = re.compile(r"(?:css|sc|jsx|jss|svelte|emotion|astro)-")


@lru_cache(maxsize=8192)
def is_generated(name: str) -> bool:
    """Whether a class or an id holds a hash or a serial number."""
    return bool(_LIBRARY_PREFIX.match(name)) or any(map(_is_hash, re.split(r"[-_]+", name))) or _is_module(name)


def is_layout(name: str) -> bool:
    """Whether a class says how an element looks or what state it is in, and not what it is."""
    return _LAYOUT.search(name) is not None


def _is_hash(part: str) -> bool:
    runs = RUNS.findall(part)
    digits = sum(map(str.isdigit, part))
    if digits >= 3 or (digits and len(part) >= 4 and len(runs) >= 3 and not part[-1].isdigit()):
        return True
    return len(part) >= 5 and len(runs) >= 3 and len(part) / len(runs) < 2.6


def _is_module(name: str) -> bool:
    return re.fullmatch(r"[A-Za-z]+_[A-Za-z-]+__[\w-]{5}", name) is not None


def steady_stem(name: str) -> str:
    """`Offer_title__` of `Offer_title__x8C07`; empty if nothing comes before the generated part."""
    if _is_module(name):
        return name[:-5]
    steady = ""
    for part in re.findall(r"[^-_]*[-_]+", name):
        if _is_hash(part.strip("-_")):
            break
        steady += part
    return "" if _LIBRARY_PREFIX.match(name) or is_layout(steady) or len(steady.strip("-_")) < 4 else steady


def family_of(name: str) -> str:
    """What the names of one component's parts start with: `shop-card-` of `shop-card-old-price`."""
    found = _FAMILY.match(name)
    return found[0] if found and not is_layout(name) and not is_generated(name) else ""


def name_families(page: Page) -> Counter[str]:
    """How many different classes each family has."""
    names = set(b" ".join(set(_CLASSES.findall(page.utf8))).decode(errors="replace").split())
    return Counter(filter(None, map(family_of, names)))

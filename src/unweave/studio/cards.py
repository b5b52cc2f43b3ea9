"""What the side panel says of each field: its rule in words, its type, and what is wrong or doubtful about it."""

from typing import Any

from msgspec.structs import replace

from unweave.labels import FieldPath
from unweave.sampling import spread
from unweave.studio.draft import Draft, Slot
from unweave.studio.evidence import STUDIED_PAGES
from unweave.studio.library import Library
from unweave.studio.marks import matches_on, predictions
from unweave.studio.types import plain_type, type_in_words, type_of
from unweave.wrapper.field import Field, Rule, describe_rules
from unweave.wrapper.rows import Rows

_STUDIED_VALUES = 30


def cards(draft: Draft, library: Library) -> list[dict[str, Any]]:
    seen: dict[FieldPath, list[str]] = {}
    attributes: dict[FieldPath, str] = {}
    names = list(draft.pages)[:1] or library.names[:1]
    for page in library.opened([*names, *library.others_like(names, STUDIED_PAGES)] if draft.wrapper else ()):
        for path, _, mention in predictions(matches_on(page, draft.wrapper)):
            seen.setdefault(path, []).append(mention.text)
            attributes.setdefault(path, mention.attribute)
    return [_card(draft, slot, seen.get(slot.path, []), attributes.get(slot.path, "")) for slot in draft.slots]


def _card(draft: Draft, slot: Slot, texts: list[str], attribute: str) -> dict[str, Any]:
    tops = (top for top in (draft.wrapper.fields if draft.wrapper else ()) if slot.path in dict(top.leaves()))
    top = next(tops, Field(""))
    leaf = dict(top.leaves()).get(slot.path, Field(""))
    rows, rule = _in_words(top.rules, slot.path[1:]) if top.name else ("", "")
    cells = [cell for labelling in draft.pages.values() for cell in labelling.cells(slot.path)]
    address = next((cell.address for cell in cells if cell.address), None)
    suggested = "" if slot.type or leaf.convert else plain_type(spread(texts, _STUDIED_VALUES))
    return {
        "path": slot.path,
        "many": slot.many,
        "colour": slot.colour,
        "labels": len(cells),
        "attribute": attribute if address is None else address.partition("/@")[2],
        "type": slot.type,
        "typeWords": type_in_words(slot.type or type_of(leaf.convert)),
        "suggestedType": suggested,
        "rows": rows,
        "rule": rule,
        "method": top.about.get("method", ""),
        "problem": slot.problem,
        "doubt": leaf.doubt,
        "rowsDoubt": top.doubt if top.columns else "",
    }


def _in_words(rules: tuple[Rule, ...], column: FieldPath, around: str = "") -> tuple[str, str]:
    """The rule for a column's rows, and its own."""
    tables = [rule for rule in rules if isinstance(rule, Rows)]
    if not column or len(tables) < len(rules) or not rules:
        return around, describe_rules(rules)
    cells = next(filter(None, (table.cells.get(column[0]) for table in tables)), ())
    return _in_words(cells, column[1:], "; or else ".join(replace(table, cells={}).describe() for table in tables))

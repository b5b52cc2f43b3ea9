"""Widening a one-value rule into a list, where the labels show that its value has company."""

from collections.abc import Sequence

from unweave.learners.noisy.judge import Sheet
from unweave.learners.noisy.search import Trial, reading
from unweave.learners.selector.candidates import Candidate
from unweave.page.mention import Mention
from unweave.page.passages import Passages
from unweave.wrapper.field import Field

_STARTS = 3
_MOST_ITEMS = 100
_WIDEST_GAP = 45  # characters between two items of one list
_FAIR_SHARE = 0.45  # of the first value's usual support, which another item must have to be worth taking
_COST = 0.02


def best_list(field: Field, sheets: Sequence[Sheet], single: Trial) -> tuple[Candidate, float] | None:
    """The list rule that adds most to the single one, with what it gains for each page."""
    starts = sorted(single.found.items(), key=lambda entry: -_company(*entry))[:_STARTS]
    proposed = {c.rule: c for sheet, mention in starts for c in reading(sheet, mention, field)}
    scored = [(candidate, _gain(candidate, field, sheets, single)) for candidate in proposed.values()]
    return max(scored, key=lambda entry: entry[1] - _COST * entry[0].cost * max(entry[1], 0.02), default=None)


def _company(sheet: Sheet, mention: Mention) -> float:
    """The weight of the labels just after a value."""
    if not mention.in_text:
        return 0.0
    end = sheet.range_of(mention)[1]
    return sheet.quality(mention) + sheet.heaviest_between(end, end + _WIDEST_GAP)


def _gain(candidate: Candidate, field: Field, sheets: Sequence[Sheet], single: Trial) -> float:
    usual, total = single.quality, 0.0
    constant = len({mention.text for mention in single.found.values()}) == 1
    for sheet in sheets:
        items = [match.mention for match in sheet.read(candidate.rule, field)][:_MOST_ITEMS]
        first, seen = single.found.get(sheet), set[str]()
        if first is not None:
            seen.add(first.text)
            total -= all(item.text != first.text for item in items) * (sheet.quality(first) + 0.5 * usual)
        # What follows a constant is the next field, unless it is marked up alike.
        apart = constant and _strays(sheet, items, first)
        for item, near in zip(items, _in_company(sheet, items, first)):
            if item.text in seen:
                total -= 0.1 * usual * (item != first and len(items) > 1)
            else:
                quality = min(sheet.quality(item), usual)
                total += (quality if near and not apart else 0.3 * quality) - _FAIR_SHARE * usual
                seen.add(item.text)
    return total / len(sheets) / max(usual, 1e-9)


def _in_company(sheet: Sheet, items: list[Mention], first: Mention | None) -> list[bool]:
    """Which items are in one unbroken run with the single rule's value."""
    if not all(item.in_text for item in items):
        return [True] * len(items)
    runs, number, end = [], 0, None
    for item in items:
        start, stop = sheet.range_of(item)
        number += end is not None and abs(start - end) > max(_WIDEST_GAP, stop - start)
        runs.append(number)
        end = stop
    own = next((run for run, item in zip(runs, items) if first is not None and item.text == first.text), 0)
    return [run == own for run in runs]


def _strays(sheet: Sheet, items: list[Mention], first: Mention | None) -> bool:
    """Whether some items stand in another kind of place than the single rule's value."""
    passages = sheet.page.view(Passages)
    return len({passages.at(sheet.range_of(item)[0]).place for item in (*items, first) if item and item.in_text}) > 1

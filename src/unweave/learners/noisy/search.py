"""Finding the one-value rule that the labels support best."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from msgspec.structs import replace

from unweave.labels import Label
from unweave.learners.noisy.judge import Sheet
from unweave.learners.selector.candidates import Candidate, candidates
from unweave.page.mention import Mention
from unweave.page.passages import Passages
from unweave.sampling import spread
from unweave.values.text import fold
from unweave.wrapper.field import Field

_SLOTS = 7
_MENTIONS_A_SLOT = 2
_TRIED_A_MENTION = 800
_KEPT_A_MENTION = 60
_KEPT_A_CUT = 8
_HEAT_PAGES = 8
_ASSUMED = 0.4
_UP_TO_A_REMARK = r"^[^;(|\[\n]+"
_FINALISTS = 60
_COST = 0.012  # the share of its support that a rule loses for each point of expected fragility
_UNSUPPORTED = 0.25  # of the usual support, lost for each value that no label speaks for


@dataclass
class Trial:
    candidate: Candidate
    found: dict[Sheet, Mention]
    qualities: list[float]
    score: float

    @property
    def quality(self) -> float:
        """The mean support for the values that the rule gives."""
        return sum(self.qualities) / max(len(self.qualities), 1)


def best_trial(field: Field, sheets: Sequence[Sheet]) -> Trial | None:
    """Rules from the places that most labels share run on a few pages, and the best of them on all."""
    proposed: dict[object, Candidate] = {}
    for sheet, mention in _starting_points(sheets):
        for candidate in reading(sheet, mention, field):
            proposed.setdefault(candidate.rule, candidate)
    heat = spread(sheets, _HEAT_PAGES)
    ranked = sorted((run(candidate, field, heat) for candidate in proposed.values()), key=lambda trial: -trial.score)
    finals = [run(trial.candidate, field, sheets) for trial in _varied(ranked)]
    return max(finals, key=lambda trial: trial.score, default=None)


def _varied(ranked: list[Trial]) -> list[Trial]:
    """The best trials, but only some of those that gave the same values, so that others get their turn."""
    seen: dict[object, int] = defaultdict(int)
    kept = []
    for trial in ranked:
        values = tuple(mention.text for mention in trial.found.values())
        seen[values] += 1
        if seen[values] <= _FINALISTS // 4:
            kept.append(trial)
    return kept[:_FINALISTS]


def run(candidate: Candidate, field: Field, sheets: Sequence[Sheet]) -> Trial:
    found = {sheet: matches[0].mention for sheet in sheets if (matches := sheet.read(candidate.rule, field))}
    qualities = [sheet.quality(mention) for sheet, mention in found.items()]
    # Teachers label attributes and JSON only where they know the value, so elsewhere some support is assumed.
    unjudged = [not mention.in_text and sheet.only_text for sheet, mention in found.items()]
    assumed = _ASSUMED * sum(qualities) / max(unjudged.count(False), 0.3 * len(found), 1)
    qualities = [assumed if silent else quality for quality, silent in zip(qualities, unjudged)]
    usual = sum(qualities) / max(len(qualities), 1)
    support = sum(qualities) - _UNSUPPORTED * usual * sum(quality < 0.15 * usual for quality in qualities)
    score = support / len(sheets) * max(1 - _COST * candidate.cost, 0.5)
    return Trial(candidate, found, qualities, score * (0.85 if _trims_some(candidate, found) else 1.0))


def _trims_some(candidate: Candidate, found: dict[Sheet, Mention]) -> bool:
    """A cut that leaves many values whole only shortens the others, as when it takes the subtitles off titles."""
    if candidate.rule.cut is None:
        return False
    in_text = [(sheet, mention) for sheet, mention in found.items() if mention.in_text and mention.node is not None]
    whole = sum(sheet.outline.key(mention.node or sheet.page.root) == fold(mention.text) for sheet, mention in in_text)
    return whole > 0.2 * len(found)


def reading(sheet: Sheet, mention: Mention, field: Field) -> list[Candidate]:
    """The cheapest rules that give this mention on its own page."""
    if mention.in_text:
        mention = sheet.outline.mention(*sheet.range_of(mention)) or mention
    kept, by_cut = [], Counter[object]()
    for candidate in islice(_with_remarks(candidates(sheet.page, mention, field)), _TRIED_A_MENTION):
        cut = candidate.rule.cut
        if by_cut[cut] < (_KEPT_A_CUT if cut else _KEPT_A_MENTION * 2 // 3) and _gives(
            sheet, candidate, field, mention
        ):
            kept.append(candidate)
            by_cut[cut] += 1
            if len(kept) == _KEPT_A_MENTION:
                break
    return kept


def _gives(sheet: Sheet, candidate: Candidate, field: Field, mention: Mention) -> bool:
    return any(match.mention.text == mention.text for match in sheet.read(candidate.rule, field))


def _with_remarks(found: list[Candidate]) -> Iterator[Candidate]:
    """A remark after a value may open with one mark on this page and another on the next."""
    for cost, rule in found:
        yield Candidate(cost, rule)
        if rule.cut and rule.cut.before.strip() in (";", "(", "|", "[") and not (rule.cut.pattern or rule.cut.split):
            yield Candidate(cost + 0.5, replace(rule, cut=replace(rule.cut, before="", pattern=_UP_TO_A_REMARK)))


def _starting_points(sheets: Sequence[Sheet]) -> Iterator[tuple[Sheet, Mention]]:
    slots: dict[object, dict[Sheet, Label]] = defaultdict(dict)
    for sheet in sheets:
        for label in sheet.labels:
            for slot in _slots(sheet, label.mention):
                if sheet not in slots[slot] or label.weight > 1.1 * slots[slot][sheet].weight:
                    slots[slot][sheet] = label
    totals = {slot: sum(label.weight for label in labels.values()) for slot, labels in slots.items()}
    starts: dict[tuple[Sheet, Mention], None] = {}
    for slot in sorted(slots, key=lambda slot: -totals[slot]):
        if len(starts) >= _SLOTS * _MENTIONS_A_SLOT or totals[slot] < 0.45 * max(totals.values()):
            break
        best = sorted(slots[slot].items(), key=lambda entry: -entry[1].weight)[:_MENTIONS_A_SLOT]
        starts |= {(sheet, label.mention): None for sheet, label in best}
    return iter(starts)


def _slots(sheet: Sheet, mention: Mention) -> list[object]:
    """What a mention has in common with its like on other pages: its place, with and without the text before it."""
    if not mention.in_text:
        steps = tuple(step for step in mention.path if isinstance(step, str))
        return [(mention.describe() if mention.element else "", mention.attribute, steps)]
    passages, (start, end) = sheet.page.view(Passages), sheet.range_of(mention)
    passage = passages.at(start)
    place = (passage.place, start == passage.start, end == passage.end, end > passage.end)
    return [place, (place, passages.before(passage))]

"""Why a rule that gives its examples may still fail on other pages, and which example would show it."""

import re
from collections.abc import Sequence
from itertools import islice, starmap

from unweave.learners.search import costs
from unweave.learners.search.candidates.guards import is_guard
from unweave.learners.search.samples import Start
from unweave.learners.search.values import Choice
from unweave.page.captions.wording import is_caption
from unweave.page.dom import Element, ancestors, child_elements, parent_of
from unweave.page.mention import RuleScope
from unweave.page.page import Page
from unweave.page.regions import page_in_words
from unweave.values.shape import shape_distance
from unweave.values.text import has_letters, in_quotes
from unweave.wrapper.field import Field, Rule
from unweave.wrapper.select import Select, Union, quoted_texts

_FEW_ITEMS = 2
_PROSE = 60  # characters
_UNLIKE = 0.5
_NUMBER = re.compile(r"\d[\d.,]*")
_POSITION = re.compile(r":(?:nth|last|first)-| \+ ")


def miscount(rules: tuple[Rule, ...], field: Field, examples: Sequence[Start], others: Sequence[Start]) -> str:
    """A rule that counts elements, or a text's parts, is unsure where there are more or fewer than in its examples."""
    rule = rules[0]
    if field.many or not isinstance(rule, Select) or not (_counts(rule) or _parting(rule)):
        return ""

    def parts(page: Page, scope: RuleScope) -> int | None:
        found = rule.matches(page, scope, field)
        if not found or (element := found[0].mention.element) is None or found[0].mention.node is None:
            return None
        if parting := _parting(rule):
            return len(parting.findall(rule.text(found[0].mention.node)))
        return next(
            (len(like) for like in map(_like_siblings, (element, *islice(ancestors(element), 2))) if len(like) > 1), 1
        )

    known = {None, *starmap(parts, examples)}
    texts = [match.mention.text for page, scope in examples for match in rule.matches(page, scope, field)]
    for page, scope in others if texts else ():
        for match in rule.matches(page, scope, field):
            value, is_unlike = (
                in_quotes(match.mention.text),
                all(shape_distance(match.mention.text, text) > _UNLIKE for text in texts),
            )
            if is_unlike or parts(page, scope) not in known:
                fault = (
                    "is unlike its examples" if is_unlike else "stands among more or fewer parts than its examples do"
                )
                return f"it goes by position, and {value} on {page_in_words(page)} {fault}. Label that one"
    return ""


def _like_siblings(element: Element) -> list[Element]:
    parent = parent_of(element)
    return [one for one in child_elements(parent) if one.tag == element.tag] if parent else []


def _counts(rule: Rule) -> bool:
    steps = rule.find if isinstance(rule, Select) else ()
    return any(getattr(step, "index", None) or _POSITION.search(getattr(step, "css", "")) for step in steps)


def _parting(rule: Select) -> re.Pattern[str] | None:
    """What parts the text, for a cut that no word anchors: its separator, or the numbers of which it takes one."""
    cut = rule.cut
    if cut is None or is_guard(cut) or has_letters(cut.after + cut.before):
        return None
    mark = (cut.split or cut.after or cut.before).strip()
    return re.compile(re.escape(mark)) if mark else _NUMBER if "\\d" in cut.pattern else None


def weakness(choice: Choice, further_pages: int, is_column: bool) -> str:
    """Empty for a rule that is cheap for the evidence: each further page that it held on makes up for some."""
    rule, extras = choice.rules[0], choice.rivals[0].extras if choice.rivals else None
    if extras and 0 < extras.listed + extras.alike <= _FEW_ITEMS and not (further_pages or is_column):
        return "so short a list shows little of how its items are set apart. Label a page with a longer one"
    if getattr(rule, "skip", "") and not (further_pages or is_column):
        return "it leaves parts of an element out, and other pages may have other parts there. Label one more page"
    is_cut, has_extras = bool(getattr(rule, "cut", None)), extras is not None and extras.alike + extras.unlike >= 1
    # Every column pays for its row, and a cut has been tried on changed examples, though not on other prose.
    is_tried = is_cut and all(len(trial.mention.text) < _PROSE for trial in choice.rivals[:1])
    allowed = costs.DOUBTFUL * (1 + further_pages * (not has_extras)) + costs.NAME * (is_column + is_tried)
    if choice.cost <= allowed:
        return ""
    where = "row" if is_column else "page"
    if has_extras:
        return (
            "it gives more items than the examples list. If those are not wanted, mark the list as complete; "
            "if they are, add them"
        )
    if len(choice.rules) > 1 or isinstance(rule, Union):
        return f"no one rule gives all its examples, so other {where}s may need yet another. Label one more {where}"
    if words := [text.strip() for text in quoted_texts(rule) if has_letters(text) and not is_caption(text)]:
        return f'it goes by the words "{words[0]}", which may not stay. Label a {where} that words this differently'
    if is_cut:
        return f"it is cut out of a longer text. Label a {where} where that text has other parts"
    if _counts(rule):
        return f"it is found by its position. Label a {where} that has more or less before it, or lacks it"
    return f"nothing in the markup clearly names it. Label a {where} of another sort, or one that lacks it"

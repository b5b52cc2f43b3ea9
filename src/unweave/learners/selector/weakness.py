"""Why a rule that gives its examples may still fail on other pages, and which example would show it."""

import re

from unweave.learners.search import costs
from unweave.learners.search.values import Choice
from unweave.page.captions.wording import is_caption
from unweave.values.text import has_letters
from unweave.wrapper.select import Select, Union, quoted_texts

_FEW_ITEMS = 2
_POSITION = re.compile(r":(?:nth|last|first)-| \+ ")


def weakness(choice: Choice, further_pages: int, is_column: bool, strays: bool) -> str:
    """Empty for a rule that is cheap for the evidence: each further page that it held on makes up for some.

    `strays` says that some unlabelled value looks like none of the examples.
    """
    rule, extras = choice.rules[0], choice.rivals[0].extras if choice.rivals else None
    if extras and 0 < extras.listed + extras.alike <= _FEW_ITEMS and not (further_pages or is_column):
        return "so short a list shows little of how its items are set apart. Label a page with a longer one"
    steps = rule.find if isinstance(rule, Select) else ()
    counts = any(getattr(step, "index", None) or _POSITION.search(getattr(step, "css", "")) for step in steps)
    is_cut = bool(getattr(rule, "cut", None))
    # Every column pays for its row, and a cut has been tried on changed examples.
    allowed = costs.DOUBTFUL * (1 + further_pages) + costs.NAME * (is_column + is_cut)
    if choice.cost <= allowed and not (counts and strays):
        return ""
    where = "row" if is_column else "page"
    if extras and extras.alike + extras.unlike >= 1:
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
    if counts:
        return f"it is found by its position. Label a {where} that has more or less before it, or lacks it"
    return f"nothing in the markup clearly names it. Label a {where} of another sort, or one that lacks it"

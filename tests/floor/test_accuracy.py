"""Each teacher's and method's mean F1 on the made-up sites. Raise a floor when its figure rises."""

from statistics import mean

import pytest
from made_up import COLUMNS, DETAIL_STYLES, LIST_STYLES, detail_site, goods, list_site

import unweave
from unweave import Example
from unweave.api.editing import rename


def f1(wrapper, truth):
    """A field that was not learned scores 0."""
    first = truth[0][1]
    names = [f"rows.{name}" for name in COLUMNS] if "rows" in first else list(first)
    scores = unweave.score(wrapper, truth)
    return mean(scores[name].f1 if name in scores else 0 for name in names)


def only(site, *names):
    return [(page, {name: record[name] for name in names}) for page, record in site.truth]


def from_one_page(site, method):
    return f1(unweave.learn([Example(*site.truth[0])], method=method), site.truth[1:])


def from_three_pages(site, method):
    return f1(unweave.learn([Example(*pair) for pair in site.truth[:3]], method=method), site.truth[3:])


def from_three_rows(site, method):
    example = Example(site.pages[0], {"rows": site.records[0]["rows"][:3]})
    return f1(unweave.learn([example], method=method), site.truth)


def from_recognizers(site, method):
    recognizers = {"price": "money", "added": "date", "code": r"pattern:[A-Z]{2}-\d+"}
    return f1(unweave.learn_from_recognizers(site.pages, recognizers, method), only(site, *recognizers))


def from_dictionaries(site, method):
    known = [goods(number) for number in range(0, 120, 2)]
    dictionaries = {name: [record[name] for record in known] for name in ("title", "maker", "code")}
    return f1(unweave.learn_from_dictionaries(site.pages, dictionaries, method), only(site, *dictionaries))


def from_knowledge(site, method):
    known = [goods(number) for number in range(0, 120, 2)]
    wrapper = unweave.learn_from_knowledge(site.pages, [{"name": one.pop("title")} | one for one in known], method)
    name = "rows.name" if wrapper.fields[0].columns else "name"
    return f1(renamed(wrapper, {name: "title"}), site.truth)


def renamed(wrapper, names):
    present = {".".join(path) for field in wrapper.fields for path, _ in field.leaves()}
    for old in present & names.keys():
        wrapper = rename(wrapper, old, names[old])
    return wrapper


def from_bare_pages(site, method):
    """Names are not judged: each true column is compared with the discovered one that is most like it."""

    def cells(records):
        rows = [row for record in records for row in record.get("rows", [record])]
        return {name: [row[name] for row in rows] for name in (rows[0] if rows else ())}

    def likeness(wanted, found):
        return 2 * sum(value in found for value in wanted) / (len(wanted) + len(found))

    wrapper = unweave.discover(site.pages[:6], detail="rows" not in site.records[0])
    found = cells(map(wrapper.extract, site.pages)).values()
    return mean(max((likeness(wanted, one) for one in found), default=0) for wanted in cells(site.records).values())


def after_redesign(site, method):
    styles, make = (LIST_STYLES, list_site) if "rows" in site.records[0] else (DETAIL_STYLES, detail_site)
    changed = make(list(styles)[list(styles).index(site.style) - 1])
    wrapper = unweave.learn([Example(*pair) for pair in site.truth[:2]])
    known = changed.records[:4] if method == "known" else ()
    return f1(unweave.repair(wrapper, changed.pages, known), changed.truth)


FLOORS = [
    (from_one_page, detail_site, "auto", 1.00),
    (from_three_pages, detail_site, "selector", 1.00),
    (from_three_pages, detail_site, "delimiters", 0.84),
    (from_three_pages, detail_site, "yebra", 1.00),
    (from_three_rows, list_site, "auto", 1.00),
    (from_three_rows, list_site, "delimiters", 0.96),
    (from_three_rows, list_site, "yebra", 0.99),
    (from_recognizers, detail_site, "auto", 1.00),
    (from_dictionaries, detail_site, "auto", 0.95),
    (from_dictionaries, detail_site, "vote", 0.88),
    (from_knowledge, detail_site, "auto", 0.98),
    (from_knowledge, detail_site, "forest", 0.96),
    (from_knowledge, list_site, "auto", 1.00),
    (from_bare_pages, detail_site, "auto", 0.82),
    (from_bare_pages, list_site, "auto", 0.99),
    (after_redesign, detail_site, "known", 1.00),
    (after_redesign, detail_site, "unknown", 0.54),
    (after_redesign, list_site, "unknown", 0.85),
]


def scores(teach, make, method):
    """By style. A refusal scores 0."""
    found = {}
    for style in DETAIL_STYLES if make is detail_site else LIST_STYLES:
        try:
            found[style] = teach(make(style), method)
        except unweave.LearningError:
            found[style] = 0.0
    return found


@pytest.mark.parametrize(
    ("teach", "make", "method", "floor"), FLOORS, ids=lambda value: getattr(value, "__name__", value)
)
def test_accuracy_keeps_its_floor(teach, make, method, floor):
    found = scores(teach, make, method)
    assert mean(found.values()) >= floor, {style: round(score, 2) for style, score in found.items() if score < 1}

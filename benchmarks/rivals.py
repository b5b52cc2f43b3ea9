"""Hand-written scrapers to race against, each for the same fields as the learned wrapper."""

import json
from contextlib import suppress
from itertools import pairwise

import frostwork
import parsel
from cssselect import SelectorError

from unweave.wrapper.rows import Rows
from unweave.wrapper.select import quoted_texts
from unweave.wrapper.steps import Find

LINKED_DATA = 'script[type="application/ld+json"]::text'


def tidy(text):
    return " ".join(text.split()) if text else None


def book_record(title, authors, details):
    facts = {name.strip(): tidy(value.lstrip(": ")) for name, value in pairwise(details)}
    return {
        "author": [tidy(author) for author in authors],
        "isbn_13": facts.get("ISBN-13"),
        "publication_date": facts.get("Date"),
        "publisher": facts.get("Publisher"),
        "title": tidy(title),
    }


def restaurant_record(linked, blocks, description, services):
    thing = json.loads(linked, strict=False)
    address = thing.get("address", {})
    price_range, _, cuisine = (tidy(blocks[1]) or "").partition(" · ") if len(blocks) > 1 else ("", "", "")
    return {
        "name": thing.get("name"),
        "street": address.get("streetAddress"),
        "city": address.get("addressLocality"),
        "postal_code": address.get("postalCode"),
        "price_range": price_range,
        "cuisine": cuisine,
        "description": tidy(description),
        "phone": thing.get("telephone"),
        "services": [text for text in map(tidy, services) if text],
    }


HAND_WRITTEN = {
    "book-booksamillion": (
        book_record,
        [("div.details h2::text", False), ("h3.author a::text", True), ("ul.overview-details li ::text", True)],
    ),
    "michelin": (
        restaurant_record,
        [
            (LINKED_DATA, False),
            ("div.data-sheet__block--text::text", True),
            ("div.data-sheet__description::text", False),
            ("div.restaurant-details__services li::text", True),
        ],
    ),
}


def with_parsel(build, queries):
    def scrape(source):
        page = parsel.Selector(body=source, encoding="utf-8")
        return build(*(page.css(css).getall() if many else page.css(css).get() for css, many in queries))

    return scrape


def with_frostwork(build, queries):
    """Single values are declared so, which lets frostwork stop early."""
    schema, names = frostwork.Page(), [str(number) for number in range(len(queries))]
    for name, (css, many) in zip(names, queries):
        schema = schema.field_all(name, css) if many else schema.field(name, css)

    def scrape(source):
        item = schema.extract(source)
        return build(*map(item.value, names))

    return scrape


def translated(wrapper, source):
    """The scraper that a person would write to fill the same fields from the same places as a wrapper.

    It takes text nodes as they come, and does without the wrapper's fallbacks, cuts, types and fit test. CSS cannot
    name a caption, so for one it takes all the elements of the value's kind and leaves the choice among them undone.
    """
    queries, picks, scripted = [], [], []
    for field in wrapper.fields:
        rule = getattr(field.rules[0], "rules", field.rules)[0]
        if getattr(rule, "document", "") and not rule.document.startswith("item:"):
            scripted.append((field.name, rule))
        elif query := _query(rule):
            has_caption = bool(quoted_texts(rule))
            queries.append((query, field.many or has_caption))
            picks.append(field.name)
    documents = {rule.document for _, rule in scripted}
    kinds = {name[3:] for name in documents if name.startswith("ld:")}
    if kinds:
        first = frostwork.extract(source, [LINKED_DATA])[0][:1]
        queries.append((LINKED_DATA, not kinds <= set(_things(first, kinds))))
    others = sorted(name for name in documents if not name.startswith("ld:"))
    queries += [
        (f"script[id={name[1:]!r}]::text", False) if name[0] == "#" else ("script::text", True) for name in others
    ]

    def build(*values):
        record = {
            name: [text for text in map(tidy, value) if text] if isinstance(value, list) else tidy(value)
            for name, value in zip(picks, values)
        }
        scripts = [value if isinstance(value, list) else [value] for value in values[len(picks) :]]
        found = {f"ld:{kind}": thing for kind, thing in _things(scripts.pop(0), kinds).items()} if kinds else {}
        found |= {name: _assigned(name, texts) for name, texts in zip(others, scripts)}
        return record | {name: _at(found.get(rule.document), rule.path) for name, rule in scripted}

    return build, queries


def _query(rule):
    """The rule's last selector, or the end of it that frostwork can run."""
    css = next((step.css for step in reversed(getattr(rule, "find", ())) if isinstance(step, Find)), "")
    if getattr(rule, "document", ""):
        css = f"[itemprop={rule.path[-1]!r}]"
    attribute = getattr(rule, "attribute", "").partition(":")[0]
    queries = (
        f"{one}::attr({attribute})" if attribute else f"{one} ::text" for one in (css, css.split(" ")[-1]) if one
    )
    return next((query for query in queries if frostwork.check([query]).ok), None)


def _assigned(name, scripts):
    """The JSON that the first script with this name gives it."""
    word = "" if name[0] == "#" else name.rpartition(".")[2].rstrip(":")
    for script in filter(None, scripts):
        if (at := script.find(word)) >= 0 and (start := script.find("{", at)) >= 0:
            with suppress(ValueError):
                return json.JSONDecoder(strict=False).raw_decode(script, start)[0]
    return None


def _things(blocks, kinds):
    things = {}
    for block in blocks:
        if block and any(kind in block or kind == "Thing" for kind in kinds):
            try:
                data = json.loads(block, strict=False)
            except ValueError:
                continue
            for thing in data if isinstance(data, list) else data.get("@graph", [data]):
                thing = thing[0] if isinstance(thing, list) and thing else thing or {}
                stated = thing.get("@type", "Thing")
                things.setdefault(stated[0] if isinstance(stated, list) else stated, thing)
    return things


def _at(data, path):
    if isinstance(data, list):
        return [_at(item, path) for item in data]
    if isinstance(data, dict):
        return _at(data.get(path[0]), path[1:]) if path else data
    return tidy(data) if isinstance(data, str) else data


def rows_with_parsel(wrapper):
    """A loop over a list's rows with one query for each column, and no captions or cuts. None if CSS cannot say it."""

    def last_css(rule):
        steps = getattr(rule, "find", ())
        return next((step.css.removeprefix(":scope > ") for step in reversed(steps) if hasattr(step, "css")), "")

    rows = wrapper.fields[0].rules[0]
    if not isinstance(rows, Rows) or not last_css(rows.each):
        return None
    cells = {
        name: last_css(rule) + (f"::attr({rule.attribute})" if getattr(rule, "attribute", "") else " ::text")
        for name, (rule, *_) in rows.cells.items()
    }

    def scrape(source):
        page = parsel.Selector(body=source, encoding="utf-8")
        return [
            {name: tidy("".join(row.css(css).getall())) for name, css in cells.items()}
            for row in page.css(last_css(rows.each))
        ]

    try:
        for css in (last_css(rows.each), *cells.values()):
            parsel.Selector(text="<p>").css(css)
    except SelectorError:
        return None
    return scrape

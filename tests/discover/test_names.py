import json

import pytest
from result_pages import AUTHORS, DATES, PRICES, TITLES, card, cards, each, page

import unweave
from unweave.api.forms import integrate_forms, read_form

PRESSES = ["Heron", "Quayside", "Heron", "Lantern", "Tern", "Quayside"]
CODES = ["kx", "ob", "ru", "ze", "pa", "mi"]


def name_of(values, found, **options):
    """The name of the column that has these values, and who gave it."""
    wrapper = unweave.discover([found], **options)
    rows = wrapper.extract(found)["rows"]
    (column,) = [c for c in wrapper.fields[0].columns if [row[c.name] for row in rows] == values]
    return column.name, column.about["named"]


def under(form, values, url=None):
    return page(form + "".join(card(title, f"<p>{value}</p>") for title, value in zip(TITLES, values)), url=url)


@pytest.mark.parametrize("header", ["<th>Book<th>Out since", "<td><b>Book</b><td><b>Out since</b>"])
def test_a_table_header_beats_common_knowledge(header):
    table = page(f"<table><tr>{header}{each('<tr><td>{t}<td>{d}')}</table>")
    assert name_of(DATES, table) == ("out_since", "table header")


FINCHES = [f"Finch, {initial}." for initial in "ABCDEF"]


@pytest.mark.parametrize(
    ("form", "url", "query"),
    [
        ('<form>Translator: <input name="f2" value="finch"></form>', None, ""),
        ('<form>Translator: <input name="f2"></form>', "https://shop.example/?f2=finch", ""),
        ("", "https://shop.example/?translator=finch&page=2", ""),
        ("", None, {"Translator": "Finch"}),
    ],
)
def test_the_query_names_the_column_that_holds_it(form, url, query):
    assert name_of(FINCHES, under(form, FINCHES, url), query=query) == ("translator", "query")


def test_a_field_names_the_column_that_holds_its_values():
    form = "<form>Imprint <select name=i><option>Any<option>Heron<option>Quayside<option>Tern</select></form>"
    assert name_of(PRESSES, under(form, PRESSES)) == ("imprint", "schema value")


@pytest.mark.parametrize(
    ("inside", "values", "named"),
    [
        ("<dl><dt>Shelf mark:</dt><dd>{}</dd></dl>", CODES, ("shelf_mark", "frequency")),
        ("<p>Shelf mark: {}</p>", CODES, ("shelf_mark", "prefix and suffix")),
        ("<p>by {}</p>", CODES, ("author", "prefix and suffix")),
        ("<p>{}</p>", [f"{n} loans" for n in range(2, 8)], ("loans", "prefix and suffix")),
        ("<p>{}</p>", PRICES, ("price", "common knowledge")),
        ("<p>{}</p>", [f"{code}@shop.example" for code in CODES], ("email", "common knowledge")),
        ('<p itemprop="bookEdition">{}</p>', CODES, ("book_edition", "markup")),
        ('<p aria-label="Shelf">{}</p>', CODES, ("shelf", "markup")),
        ('<p class="hit__seller-name mt-2">{}</p>', CODES, ("seller", "markup")),
        ('<p class="price">{}</p>', PRICES, ("price", "common knowledge, markup")),
        ("<p>{}</p>", CODES, ("text", "no annotator")),
    ],
)
def test_each_annotator(inside, values, named):
    assert name_of(values, cards(map(inside.format, values))) == named


def test_json_ld_keys_name_the_values_that_they_hold():
    items = [{"item": {"name": t, "illustrator": {"name": a}}} for t, a in zip(TITLES, AUTHORS)]
    script = (
        f'<script type="application/ld+json">{json.dumps({"@type": "ItemList", "itemListElement": items})}</script>'
    )
    assert name_of(AUTHORS, under(script, AUTHORS)) == ("illustrator", "markup")


def test_two_prices_get_two_names():
    former = [f"${n}9.00" for n in range(2, 8)]
    found = cards(f"<p><del>{old}</del> <span>{new}</span></p>" for old, new in zip(former, PRICES))
    assert (name_of(former, found)[0], name_of(PRICES, found)[0]) == ("old_price", "price")


FORMS = {
    "a": """<form><input type=search name=q><label for=w>Author</label><input id=w name=f1>
        Publisher <select name=p><option>Any<option>Heron<option>Quayside<option>Tern<option>Lantern</select>
        <label>Price from ($) <input name=price_min type=number></label><label>to <input name=price_max></label>
        <label>Sort by <select name=o><option>Newest<option>Cheapest</select></label></form>
        <form>User <input name=u><input type=password name=pw></form>""",
    "b": """<form><table><tr><td>Author name:<td><input name=x><tr><td>Publishers<td><input name=y></table>
        <fieldset><legend>Binding</legend><input type=radio name=b> Cloth <input type=radio name=b checked> Paper
        </fieldset><label>Cost ($) <input type=number name=c></label></form>""",
    "c": "<form>Imprint <select name=i><option>Heron<option>Tern<option>Gull</select></form>",
}


def local(site):
    return read_form([page(FORMS[site])])


def test_a_form_is_read_into_its_local_schema():
    assert [(f.name, f.type, f.unit) for f in local("a")] == [
        ("keywords", "text", ""),
        ("author", "text", ""),
        ("publisher", "choice", ""),
        ("price", "range", "$"),
    ]
    binding = local("b")[2]
    assert (binding.name, binding.values, binding.query) == ("binding", ("Cloth", "Paper"), "Paper")


def test_fields_are_matched_by_name_by_values_and_by_type_and_unit():
    schema = integrate_forms({site: local(site) for site in FORMS})
    assert {concept.name: concept.sites for concept in schema.concepts} == {
        "keywords": {"a": "keywords"},
        "author": {"a": "author", "b": "author_name"},
        "publisher": {"a": "publisher", "b": "publishers", "c": "imprint"},
        "price": {"a": "price", "b": "cost"},
        "binding": {"b": "binding"},
    }


@pytest.mark.parametrize("form", [FORMS["c"], ""], ids=["its own name for it", "no form at all"])
def test_the_integrated_schema_gives_every_site_one_name(form):
    schema = integrate_forms({site: local(site) for site in FORMS})
    assert name_of(PRESSES, under(form, PRESSES), schema=schema) == ("publisher", "schema value")

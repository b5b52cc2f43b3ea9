"""Learning from the fields' names alone."""

import gc
import json
from dataclasses import dataclass, field

import listings
import pydantic
import pytest

import unweave
from unweave import Example, InputError, LearningError, Page
from unweave.learning.requests import requested

LAMPS = [
    ("Arc lamp", 49.9, "AL-1040", "Brass"),
    ("Desk lamp", 1299.0, "DL-2277", "Oak"),
    ("Wall lamp", 15.5, "WL-0318", "Tin"),
]


def lamp(name, price, sku, finish):
    similar = "".join(f'<li><a href="/p/{n}">Shade {n}</a> <span class="price">${n}.00</span></li>' for n in (3, 7, 9))
    return (
        f"<title>{name} | Quay Stores</title><nav><a href='/'>Home</a></nav><main><h1>{name}</h1>"
        f'<p><del class="old-price">$2,000.00</del> <b class="price">${price:,.2f}</b></p>'
        f"<table><tr><th>Item number</th><td>{sku}</td></tr><tr><th>Finish</th><td>{finish}</td></tr></table>"
        f"<h2>Features</h2><ul><li>Dims to nothing</li><li>Weighs {len(name)} pounds</li></ul>"
        f'<section class="related"><h2>You may like</h2><ul>{similar}</ul></section></main>'
    )


PAGES = [lamp(*one) for one in LAMPS]
ASKED = {"title": "text", "price": "money", "sku": "text", "finish": "text", "features": ["text"]}


@pytest.mark.parametrize("count", [1, 2])
def test_names_give_a_wrapper_for_other_pages(count):
    wrapper = unweave.learn_from_fields(PAGES[:count], ASKED)
    features = ["Dims to nothing", "Weighs 9 pounds"]
    assert wrapper.extract(PAGES[2]) == dict(zip(ASKED, (*LAMPS[2], features)))


def test_a_field_that_is_not_there_is_left_out_and_named():
    wrapper = unweave.learn_from_fields(PAGES, ["title", "director", "isbn"])
    assert list(wrapper.extract(PAGES[0])) == ["title"]
    assert [notice.field for notice in wrapper.notices if notice.serious] == ["director", "isbn"]
    with pytest.raises(LearningError, match="director: it was not found"):
        unweave.learn_from_fields(PAGES, ["director"])


def test_a_guess_between_two_values_is_doubted_and_one_example_settles_it():
    page = "<h1>Harbour office</h1><p>020 7946 0101</p><p>Open daily</p><p>020 7946 0999</p>"
    assert list(unweave.learn_from_fields([page], ["title", "phone"]).doubts) == ["phone"]
    wrapper = unweave.learn_from_fields([page], ["title", "phone"], [Example(page, {"phone": "020 7946 0999"})])
    assert wrapper.extract(page) == {"title": "Harbour office", "phone": "020 7946 0999"}


def test_structured_data_names_fields_in_any_language():
    thing = {"@type": "NewsArticle", "headline": "Der Hafen", "datePublished": "2024-05-03T08:00:00Z"}
    thing["author"] = [{"@type": "Person", "name": "Anna Berg"}, {"@type": "Person", "name": "Jo Tal"}]
    page = f'<script type="application/ld+json">{json.dumps(thing)}</script><h1>Der Hafen</h1><p>Anna Berg, Jo Tal</p>'
    wrapper = unweave.learn_from_fields([page], "title,authors=list,published=date")
    assert wrapper.extract(page) == {
        "title": "Der Hafen",
        "authors": ["Anna Berg", "Jo Tal"],
        "published": "2024-05-03",
    }


@pytest.mark.parametrize("shape", ["tables by month", "cards under dates", "objects", "rss"])
def test_rows_by_their_columns_names(shape):
    first, second = (Page(listings.page(shape, listings.records(seed)), listings.SITE) for seed in (1, 2))
    name = "case" if shape == "tables by month" else "title"
    wrapper = unweave.learn_from_fields([first], {"cases": [{name: "text", "link": "url"}]})
    assert wrapper.extract(second) == {
        "cases": [{name: row["name"], "link": row["url"]} for row in listings.records(2)]
    }


class Offer(pydantic.BaseModel):
    shop: str


class Product(pydantic.BaseModel):
    title: str
    price: float | None = None
    tags: list[str] = []
    offers: list[Offer] = []


@dataclass
class Plain:
    title: str
    price: float | None = None
    tags: list[str] = field(default_factory=list)
    offers: list[Offer] = field(default_factory=list)


@pytest.mark.parametrize(
    "spec", [Product, Plain, Product.model_json_schema(), " title, price = number ;tags=list,offers.shop,"]
)
def test_each_form_asks_for_the_same(spec):
    fields, types = requested(spec)
    assert fields == requested({"title": "text", "price": "number", "tags": ["text"], "offers": [{"shop": "text"}]})[0]
    assert {name: kind for name, kind in types.items() if kind != "text"} == {"price": "number"}


@pytest.mark.parametrize("spec", [{}, "", {"a": 5}, {"_page": "text"}, "a,a.b", {"properties": {"a": {"$ref": "#"}}}])
def test_a_faulty_request_is_refused(spec):
    with pytest.raises(InputError):
        unweave.learn_from_fields(PAGES, spec)


def test_a_colon_gives_a_type_only_where_one_follows():
    fields, types = requested("price:money, og:title, when:date:DMY")
    assert [one.name for one in fields] == ["price", "og:title", "when"]
    assert types == {"price": "money", "og:title": "text", "when": "date:DMY"}


def test_learning_leaves_the_garbage_collector_as_it_was():
    usual = gc.get_threshold()
    with pytest.raises(LearningError):
        unweave.learn_from_fields(["<p>Closed today</p>"], ["isbn"])
    assert gc.get_threshold() == usual


def test_a_name_that_the_markup_cuts_short_is_found():
    page = (
        "<main><h1>{}</h1><a class=org href=/c>{}</a> <span class=loc>{}</span>"
        "<div class=desc><p>{} You would join a small team that works four days a week.</p></div></main>"
    ).format
    taught = page("Baker", "Crumb Ltd", "Leeds", "We bake bread.")
    record = unweave.learn_from_fields([taught], "company, location, description").extract(
        page("Nurse", "St Anne", "York", "We mend people.")
    )
    assert (record["company"], record["location"], record["description"][:15]) == ("St Anne", "York", "We mend people.")


@pytest.mark.parametrize("folder", ["../lamps/", "lamps/", ""])
def test_a_column_of_relative_links_is_found(folder):
    rows = [{"title": f"Lamp {n}x", "url": f"{folder}lamp-{n}.html"} for n in range(6)]
    cards = "".join(f'<div><h2><a href="{row["url"]}">{row["title"]}</a></h2><b>$5.00</b></div>' for row in rows)
    page = f'<nav><a href="/a">New</a> <a href="/b">Offers</a> <a href="/c">Help</a></nav><main>{cards}</main>'
    assert unweave.learn_from_fields([page], "rows.title, rows.url").extract(page) == {"rows": rows}

"""Noticing that a site has changed, and mending the wrapper."""

import json

import pytest
from shop import BOOKSHOP, learn, page

import unweave
from unweave.api.examples import read_examples
from unweave.api.ranking import rank_pages
from unweave.wrapper.wrapper import loads


def pages(folder):
    return [unweave.Page(path.read_bytes(), name=path.name) for path in sorted((BOOKSHOP / folder).iterdir())]


def changed(*replacements):
    found = pages("pages")
    for old, new in zip(replacements[::2], replacements[1::2]):
        found = [unweave.Page(one.source.replace(old, new), name=one.name) for one in found]
    return found


WRAPPER = unweave.learn(read_examples(BOOKSHOP / "examples.jsonl"), pages("pages"))
TRUTH = {
    record.pop("_page").partition("/")[2]: record
    for record in map(json.loads, (BOOKSHOP / "truth.jsonl").read_text().splitlines())
}


def assert_right(wrapper, site, but=()):
    for one in site:
        record = wrapper.extract(one)
        assert {k: v for k, v in record.items() if k not in but} == {
            k: v for k, v in TRUTH[one.name].items() if k not in but
        }


def statuses(report):
    return {field.name: field.status for field in report.fields if field.status != "healthy"}


def test_an_unchanged_site_is_healthy_even_from_one_example():
    wrapper = unweave.learn(read_examples(BOOKSHOP / "examples.jsonl")[:1])
    assert statuses(wrapper.check(pages("pages"))) == statuses(WRAPPER.check(pages("pages"))) == {}


@pytest.mark.parametrize(
    ("replacements", "broken", "evidence"),
    [
        (('<p class="price">', '<p class="cost">'), ["price"], "filled on 0 of 12"),
        (('<p class="price">', '<p class="price">Ask us</p><p>'), ["price"], "holds words"),
        (('<h1 class="book-title">', '<h1 class="book-title">Our Books</h1><h1>'), ["title"], "same value"),
        (('class="amount"', 'class="sum"'), ["editions.price"], "rows"),
        (('class="editions"', 'class="formats"'), ["editions"], "filled on 0"),
    ],
)
def test_a_broken_field_is_flagged_with_its_evidence(replacements, broken, evidence):
    report = WRAPPER.check(changed(*replacements))
    assert report.broken == broken
    assert evidence in " ".join(next(field for field in report.fields if field.name == broken[0]).evidence)


def test_two_fields_that_swap_places_are_flagged_and_mended():
    def shop(swap):
        names = ["Ash Holt", "Elm Vale", "Oak Moss", "Yew Rook", "Fir Lane", "Bay Orr"]
        pairs = list(zip(names[:3], names[3:]))
        form = '<h1>Book {0}</h1><p class="author">{2}</p><p class="editor">{1}</p>'
        form = form if swap else form.replace("{2}", "{x}").replace("{1}", "{2}").replace("{x}", "{1}")
        return [page(form.format(word, *pair)) for word, pair in zip(("One", "Two", "Three"), pairs)]

    record = {"title": "Book One", "author": "Ash Holt", "editor": "Yew Rook"}
    wrapper = unweave.learn([unweave.Example(shop(False)[0], record)], shop(False))
    assert wrapper.check(shop(True)).broken == ["author", "editor"]
    mended = unweave.repair(wrapper, shop(True), [wrapper.extract(one) for one in shop(False)])
    assert mended.extract(shop(True)[0]) == record


def test_a_trusted_run_becomes_the_profile():
    site = changed('<p class="price">', '<p class="price">Ask us</p><p>')
    assert WRAPPER.with_profile_of(site).check(site).broken == []


def test_a_redesign_is_repaired_from_a_few_records_in_any_order_some_of_them_stale():
    known = [
        dict(TRUTH[name]) for name in ("moby-dick.html", "dracula.html", "frankenstein.html", "the-gilded-age.html")
    ]
    known[0] |= {"price": "$99.99", "published": "May 1, 1999"}
    assert_right(unweave.repair(WRAPPER, pages("redesign"), known), pages("redesign"))


def test_healthy_rules_are_kept():
    site = changed('<p class="price">', '<p class="cost">')
    mended = unweave.repair(WRAPPER, site, TRUTH.values())
    assert [old.name for old, new in zip(WRAPPER.fields, mended.fields) if old.rules != new.rules] == ["price"]
    assert_right(mended, site)


def test_a_site_that_serves_both_designs_is_read_in_both():
    site = pages("redesign") + pages("pages")
    assert_right(unweave.repair(WRAPPER, site, TRUTH.values()), site)


def test_without_records_labels_and_shapes_do_and_it_says_so():
    mended = unweave.repair(WRAPPER, pages("redesign"))
    assert_right(mended, pages("redesign"))
    assert all("weaker evidence" in notice.text for notice in mended.notices)
    assert mended.doubts.keys() == {notice.field for notice in mended.notices} != set()


def test_a_converted_field_is_repaired_in_its_new_format():
    def item(day, markup):
        return page(f'<h1 class="name">Tide {day}</h1>' + markup.format(day))

    old, new = '<p class="on">June {}, 2010</p>', "<time>{}.06.2010</time>"
    wrapper = learn((f'<h1 class="name">Tide 5</h1>{old.format(5)}', {"name": "Tide 5", "on": "2010-06-05"}))
    known = [wrapper.extract(item(day, old)) for day in (5, 21)]
    mended = unweave.repair(wrapper, [item(day, new) for day in (5, 21, 30)], known)
    assert mended.extract(item(7, new))["on"] == "2010-06-07"


def test_a_field_that_is_gone_stays_broken_and_gives_nothing():
    site = changed(
        '<p class="price">',
        '<p class="price">Ask us</p><p hidden class="x"><!--',
        '</p>\n  <p class="blurb">',
        '--></p><p class="blurb">',
        '<span class="amount">$',
        '<span class="amount">€9',
    )
    mended = unweave.repair(WRAPPER, site, [{"title": record["title"], "price": "$0.01"} for record in TRUTH.values()])
    assert "price" in mended.check(site).broken
    assert loads(mended.dumps()).extract(site[0])["price"] is None
    assert unweave.repair(mended, pages("pages")).extract(pages("pages")[0]) == WRAPPER.extract(pages("pages")[0])
    assert "price" in [notice.field for notice in mended.notices if notice.serious]


def test_pages_of_another_kind_are_not_repaired_on():
    with pytest.raises(unweave.LearningError, match="same kind of page"):
        unweave.repair(WRAPPER, [page(f"<p>Rain on day {day}.</p>") for day in range(3)])


def test_the_page_on_which_rules_disagree_is_the_one_to_label():
    def post(heading, name):
        return page(f'<h1 class="title">{heading}</h1><div><h2 class="name">{name}</h2></div>')

    wrapper = unweave.learn([unweave.Example(post("Rye", "Rye"), {"title": "Rye"})])
    agreeing, differing = post("Oat", "Oat"), post("My best loaf", "Spelt")
    assert [doubt.page for doubt in rank_pages(wrapper, [agreeing, differing, page("<h1>Not found</h1>")])] == [
        differing
    ]
    assert rank_pages(wrapper, [agreeing]) == []

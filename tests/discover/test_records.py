import pytest
from result_pages import AUTHORS, BOOKS, OTHER_BOOKS, PRICES, TITLES, card, columns, each, page

import unweave
from unweave.api.discovery import find_lists

CARD = '<div class="hit"><h3><a href="/b/{n}">{t}</a></h3><span class="author">{a}</span> <span>{p}</span></div>'
CELL = '<td><img src="/{n}.png"><a href="/b/{n}">{t}</a><p>{a}</p><p>{p}</p></td>'
ADVERT = '<div class="promo"><a href="/ad"><img src="/ad.png"></a><p>Join our club and save on every order</p></div>'
LAYOUTS = {
    "elements": each(CARD),
    "grid": "".join(f'<div class="line">{each(CARD, BOOKS[at : at + 2])}</div>' for at in (0, 2, 4)),
    "grid of cells": f"<table><tr>{each(CELL, BOOKS[:3])}<tr>{each(CELL, BOOKS[3:])}</table>",
    "advert among them": each(CARD, BOOKS[:2]) + ADVERT + each(CARD, BOOKS[2:]),
    "advert between two lists": f"<ol>{each(CARD, BOOKS[:4])}</ol>{ADVERT}<div><ol>{each(CARD, BOOKS[4:])}</ol></div>",
    "table": f"<table>{each('<tr><td>{t}<td>{a}<td>{p}')}</table>",
    "two rows each": f"<table>{each('<tr><td><a href=/b/{n}>{t}</a><tr><td><i>{a}</i><td>{p}')}</table>",
    "terms": f"<dl>{each('<dt>{t}</dt><dd class=by>{a}</dd><dd class=cost>{p}</dd>')}</dl>",
    "headings": each("<h3>{t}</h3><p>{a}</p><div>{p}</div>") + "<form><button>More books</button></form>",
    "lines": each("<a href=/b/{n}>{t}</a> <i>{a}</i> {p}<br>"),
    "rules": each("<b>{t}</b><br>{a}<br>{p}<hr>"),
    "groups": "".join(
        f"<h2>Shelf {name}</h2>{each(CARD, books)}" for name, books in (("A", BOOKS[:3]), ("B", BOOKS[3:]))
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_records_are_found_in_any_layout(layout):
    found = list(columns(page(LAYOUTS[layout])).values())
    assert [values for values in (TITLES, AUTHORS, PRICES) if values not in found] == []


def with_sidebar():
    picks = each("<li><a href=/p/{n}>{t}</a> <em>Our staff liked this one by {a} a great deal</em></li>", OTHER_BOOKS)
    facets = "".join(f"<li><a href=/f/{n}>Shelf number {n}</a> <span>({n * 7})</span></li>" for n in range(12))
    return page(f'<ul class="facets">{facets}</ul><div>{each(CARD)}</div><aside><ol>{picks}</ol></aside>')


def test_the_main_list_ranks_above_facets_sidebars_and_menus():
    lists = find_lists([with_sidebar()])
    assert lists[0].sample.startswith("The Salt Road")
    assert sorted(found.rows for found in lists[1:]) == [3, 6, 12]


def test_another_list_can_be_picked():
    number = next(found.number for found in find_lists([with_sidebar()]) if found.rows == 3)
    assert columns(with_sidebar(), pick=number)["title"] == [book[0] for book in OTHER_BOOKS]
    with pytest.raises(unweave.InputError, match="no list 9"):
        unweave.discover([with_sidebar()], pick=9)


def test_several_pages_show_that_a_longer_list_is_template():
    same = "".join(f"<p><a href=/t/{n}>Tip {n} for readers</a> <i>{'Read on ' * (n + 5)}</i></p>" for n in range(12))
    pages = [page(f"<section>{same}</section><div>{each(CARD, books)}</div>") for books in (BOOKS, OTHER_BOOKS)]
    assert [row["title"] for row in unweave.discover(pages).extract(pages[0])["rows"]] == TITLES


def test_the_saved_wrapper_reads_other_pages_and_is_the_same_every_time(tmp_path):
    unweave.discover([page(each(CARD))]).save(tmp_path / "site.json")
    wrapper = unweave.load(tmp_path / "site.json")
    rows = wrapper.extract(page(each(CARD, OTHER_BOOKS[:1]), url="https://shop.example/s"))["rows"]
    assert rows == [
        {"title": "Copper Sky", "author": "Lev Marin", "price": "$9.10", "link": "https://shop.example/b/0"}
    ]
    assert wrapper.dumps() == unweave.discover([page(each(CARD))]).dumps()


def test_a_long_table_is_read_whole_though_only_a_sample_is_aligned():
    rows = "".join(f"<tr><td>Part {n}-{n % 7}<td>${n}.50" for n in range(700))
    found = columns(page(f"<table><tr><th>Item<th>Cost{rows}</table>"))
    assert found["cost"] == [f"${n}.50" for n in range(700)]


PROSE = "".join(
    f"<p>{word} is what this paragraph is about, at some length and with no list in it.</p>" for word in TITLES
)


@pytest.mark.parametrize("content", ["", "<h1>Nothing matched</h1>", f"<h1>Essay</h1>{PROSE}", card("Lanterns")])
def test_no_records_are_invented(content):
    with pytest.raises(unweave.LearningError, match="No records were found") as caught:
        unweave.discover([page(content)])
    assert "JavaScript" not in str(caught.value)


def test_an_empty_shell_is_named_as_one():
    shell = unweave.Page('<div id="root"></div><script src="/app.js"></script>', name="app.html")
    with pytest.raises(unweave.LearningError, match=r"app\.html.*JavaScript.*--render"):
        unweave.discover([shell])


def test_pages_must_be_given():
    with pytest.raises(unweave.InputError, match="Give"):
        unweave.discover([])


def test_deep_nesting_around_and_inside_records_does_no_harm():
    around = page("<div>" * 480 + each(CARD))
    inside = page(each(f"<section><h3>{{t}}</h3>{'<div>' * 450}{{p}}{'</div>' * 450}</section>"))
    assert columns(around)["price"] == PRICES
    assert columns(inside)["title"] == TITLES

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from result_pages import AUTHORS, DATES, PRICES, TITLES, cards, columns, each, page

import unweave
from unweave.teachers.alignment.shifting import shift

BLURBS = [
    "A tale of the <b>sea</b> and of the people who cross it each spring with their goods to sell",
    "<b>Sea</b> fog closes a northern port for the whole of one long winter, and nobody can leave",
    "Nobody has drawn these waters before, and the surveyor who tries soon learns the reason why",
    "The keeper of a light by the <b>sea</b> writes to a <b>sea</b> captain whom she has never met",
    "Nine families share one hillside above the <b>sea</b> until the youngest of them sells up",
    "A glazier follows the storms from town to town, mending what they break beside the <b>sea</b>",
]


def test_highlighted_words_are_merged_into_their_text():
    found = columns(cards(f"<p>{blurb}</p>" for blurb in BLURBS))
    assert found["description"] == [blurb.replace("<b>", "").replace("</b>", "") for blurb in BLURBS]
    assert list(found) == ["title", "description", "link"]


def test_one_text_is_split_into_units_and_its_labels_are_no_unit():
    found = columns(cards(f"<p>Writer: {a} | {d}</p>" for a, d in zip(AUTHORS, DATES)))
    assert (found["writer"], found["date"]) == (AUTHORS, DATES)


def test_pieces_are_aligned_again_when_one_is_missing():
    lines = [f"{d} | {p}" if n != 2 else p for n, (d, p) in enumerate(zip(DATES, PRICES))]
    found = columns(cards(f"<p>{line}</p>" for line in lines))
    assert found["price"] == PRICES
    assert found["date"] == [*DATES[:2], None, *DATES[3:]]


def test_a_line_is_kept_beside_its_pieces_only_if_they_lose_some_of_it():
    lines = [f"{a} · {d} · {p}" for a, d, p in zip(AUTHORS, DATES, PRICES)]
    found = columns(cards(f"<p>{line}</p>" for line in lines))
    assert found["price"] == PRICES and "details" not in found
    lines[2] += " · signed copy"
    found = columns(cards(f"<p>{line}</p>" for line in lines))
    assert any("signed copy" in (cell or "") for column in found.values() for cell in column)


def test_dates_ranges_and_titles_are_not_split():
    ranges = [f"{low} - $20.00" for low in PRICES]
    found = columns(cards(f"<p>{d}</p><div>{r}</div>" for d, r in zip(DATES, ranges)))
    assert (found["date"], found["price"]) == (DATES, ranges)


def test_an_optional_field_leaves_a_gap_though_no_class_tells_it_apart():
    dates = [date if n % 2 else None for n, date in enumerate(DATES)]
    found = columns(cards((f"<p>{d}</p>" if d else "") + f"<p>{p}</p>" for d, p in zip(dates, PRICES)))
    assert (found["date"], found["price"]) == (dates, PRICES)


def test_labelled_lines_are_aligned_by_their_labels():
    editors = [name if n % 3 else None for n, name in enumerate(reversed(AUTHORS))]
    lines = ((f"<b>Editor:</b> {e}<br>" if e else "") + f"<b>Writer:</b> {a}<br>" for e, a in zip(editors, AUTHORS))
    found = columns(cards(lines))
    assert (found["editor"], found["writer"]) == (editors, AUTHORS)


def test_repeated_elements_and_comma_lists_become_lists():
    authors = [AUTHORS[n : n + 1 + n % 3] for n in range(6)]
    genres = [["Travel", "Crime", "Poetry"][: 1 + n % 3] for n in range(6)]
    people = (", ".join(f'<span class="author">{name}</span>' for name in names) for names in authors)
    found = columns(cards(f"<p>{who}</p><div>Genres: {', '.join(what)}</div>" for who, what in zip(people, genres)))
    assert (found["author"], found["genres"]) == (authors, genres)


def test_links_and_lazy_images_are_columns_and_constants_and_copies_are_not():
    row = (
        '<li><a href="b/{n}"><img src="data:," data-src="/i/{n}.jpg"></a><h2><a href="b/{n}">{t}</a></h2>'
        '<img src="/star.png"><span>In our shop</span><p>{t}</p><button>Buy</button></li>'
    )
    found = columns(page(f"<ul>{each(row)}</ul>", url="https://shop.example/all/"))
    assert found == {
        "title": TITLES,
        "image": [f"https://shop.example/i/{n}.jpg" for n in range(6)],
        "link": [f"https://shop.example/all/b/{n}" for n in range(6)],
    }


def test_small_cents_get_their_point():
    prices = (price[1:].split(".") for price in PRICES)
    assert columns(cards(f"<p><span>$</span>{a}<sup>{b}</sup></p>" for a, b in prices))["price"] == PRICES


def test_an_empty_table_cell_shifts_nothing():
    rows = "".join(
        f"<tr><td>{t}<td>{a if n % 2 else ''}<td>{AUTHORS[-n]}" for n, (t, a) in enumerate(zip(TITLES, AUTHORS))
    )
    found = columns(page(f"<table><tr><th>Book<th>Editor<th>Writer{rows}</table>"))
    assert found["editor"] == [a if n % 2 else None for n, a in enumerate(AUTHORS)]
    assert found["writer"] == [AUTHORS[-n] for n in range(6)]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.lists(st.integers(0, 5), unique=True), min_size=1, max_size=8))
def test_shifting_gives_each_concept_one_column_in_whatever_order_records_have_them(rows):
    concepts = np.array([concept for row in rows for concept in row])
    groups = shift((concepts[:, None] == concepts).astype(np.float32), [len(row) for row in rows])
    assert sorted(unit for group in groups for unit in group.values()) == list(range(len(concepts)))
    assert sorted(c for group in groups for c in set(concepts[list(group.values())])) == sorted(set(concepts))


FRAGMENTS = st.sampled_from(
    [
        *(
            "<li>",
            "<div class=a>",
            "</div>",
            "<p>",
            "<b>",
            "</b>",
            "<a href=/x>",
            "<a href='http://['>",
            "</a>",
            "<br>",
        ),
        *("<hr>", "<table><tr><td>", "<td>", "<tr>", "<img src=i.png>", "<h2>", "<dt>", "<span>", "</span>", "<sup>"),
        *(
            "Size: ",
            " | ",
            ", ",
            "by ",
            "(",
            ")",
            "$",
            "ﬁ",
            "\u200b",
            "<pre>\n",
            "<x:y>",
            "{t}",
            "{a}",
            "{p}",
            "{n}",
            "{d}",
        ),
    ]
)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(FRAGMENTS, min_size=3, max_size=16), st.booleans())
def test_any_markup_gives_values_that_are_on_the_page_or_a_clear_error(fragments, as_details):
    template = "".join(fragments)
    pages = (
        [page(each(template, [book])) for book in zip(TITLES, AUTHORS, PRICES, DATES)]
        if as_details
        else [page(each(template))]
    )
    try:
        wrapper = unweave.discover(pages)
    except unweave.LearningError as error:
        assert str(error).endswith(".")
    else:
        assert any(any(wrapper.extract(each_page).values()) for each_page in pages)


def test_a_cell_that_spans_rows_is_a_value_of_each():
    shelves = ["North", "North", "North", "South", "South", "East"]
    heads = [f"<td rowspan={shelves.count(s)}>{s}" if shelves.index(s) == n else "" for n, s in enumerate(shelves)]
    rows = "".join(f"<tr>{head}<td>{title}<td>{price}" for head, title, price in zip(heads, TITLES, PRICES))
    found = columns(page(f"<table><tr><th>Shelf<th>Book<th>Cost{rows}</table>"))
    assert found == {"shelf": shelves, "book": TITLES, "cost": PRICES}

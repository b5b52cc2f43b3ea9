from pathlib import Path

import pytest

import unweave
from unweave import InputError, LearningError, Page

SHOP = Path(__file__).parents[2] / "examples" / "bookshop"
TOWNS = ["Leeds", "York", "Hull", "Bath", "Ely", "Ripon", "Wells", "Truro", "Derby", "Luton", "Poole", "Ayr"]
BOTH = pytest.mark.parametrize("method", ["auto", "delimiters"])


def shop_pages(folder):
    return [Page(path.read_bytes(), name=path.name) for path in sorted((SHOP / folder).glob("*.html"))]


def branches(shift):
    return [
        {"town": TOWNS[(shift + n) % 12], "phone": f"(555) 010-{1000 + 37 * n + shift}", "staff": str(3 + n + shift)}
        for n in range(8)
    ]


def directory(shift):
    rows = "".join(
        f'<tr class="{"odd" if n % 2 else "even"}">' + "".join(f"<td>{cell}</td>" for cell in row.values()) + "</tr>"
        for n, row in enumerate(branches(shift))
    )
    return Page(
        f"<header>Hotline (555) 010-9999, open 7 days. Head office: York</header><h1>Region {shift}</h1>"
        f"<table>{rows}</table><footer>Page {shift + 1} of 12</footer>"
    )


@BOTH
def test_single_values_are_told_from_their_lookalikes(method):
    pages = shop_pages("pages")
    wanted = {"price": "money", "isbn": "isbn", "published": "date", "pages": "number"}
    wrapper = unweave.learn_from_recognizers(pages, wanted, method, types={"published": "date"})
    record = wrapper.extract(next(page for page in pages if page.name == "dracula.html"))
    assert record == {"price": "$8.15", "isbn": "9798004182389", "published": "2017-05-26", "pages": "418"}


@BOTH
def test_one_recognizer_misses_values_and_another_finds_too_many(method):
    wanted = {"staff": "number", "town": ["Leeds", "York", "Ely", "Derby"], "phone": "phone"}
    wrapper = unweave.learn_from_recognizers(map(directory, (0, 3, 5)), wanted, method)
    assert wrapper.extract(directory(9)) == {"rows": branches(9)}


def test_fields_of_one_kind_are_told_apart_by_their_names():
    def player(n):
        rows = (("Height", f"6-{n}"), ("Weight", f"{200 + n} lbs"))
        return Page("<table>" + "".join(f"<tr><td>{name}</td><td>{value}</td></tr>" for name, value in rows))

    wrapper = unweave.learn_from_recognizers(map(player, (1, 2, 3)), {"weight": "measure", "height": "measure"})
    assert wrapper.extract(player(9)) == {"weight": "209 lbs", "height": "6-9"}


def test_one_page_is_enough():
    wrapper = unweave.learn_from_recognizers([directory(0)], {"town": TOWNS[:5], "phone": "phone"})
    assert [row["town"] for row in wrapper.extract(directory(4))["rows"]] == TOWNS[4:]


def test_a_lone_field_that_repeats_is_a_list():
    wrapper = unweave.learn_from_recognizers(map(directory, (0, 3)), {"phone": "phone"})
    assert wrapper.extract(directory(9)) == {"phone": [row["phone"] for row in branches(9)]}


def test_dotted_names_ask_for_rows_beside_values():
    pages = shop_pages("pages")
    wanted = {"price": "money", "editions.format": ["paperback", "hardback"], "editions.price": "money"}
    record = unweave.learn_from_recognizers(pages, wanted).extract(pages[1])
    assert record["price"] == "$7.50"
    assert record["editions"][2] == {"format": "E-book", "price": "$3.75"}


def test_links_are_recognized_in_attributes():
    pages = shop_pages("search")
    rows = unweave.learn_from_recognizers(pages, {"link": "url", "price": "money"}).extract(pages[0])["rows"]
    assert rows[0] == {"link": "../pages/frankenstein.html", "price": "$7.50"}


def test_plain_text():
    def ledger(shift):
        return Page("LEDGER\n\n" + "".join(f"2020-01-{10 + n + shift}   ${n + shift}.50\n" for n in range(6)))

    wrapper = unweave.learn_from_recognizers([ledger(0), ledger(2)], {"day": "date", "paid": "money"})
    rows = wrapper.extract(ledger(7))["rows"]
    assert (len(rows), rows[-1]) == (6, {"day": "2020-01-22", "paid": "$12.50"})


def test_the_same_pages_give_the_same_wrapper():
    wanted = {"staff": "number", "phone": "phone"}
    assert len({unweave.learn_from_recognizers(map(directory, (0, 3)), wanted).dumps() for _ in range(2)}) == 1


@pytest.mark.parametrize(
    ("wanted", "error", "message"),
    [
        ({"mail": "email"}, LearningError, "mail finds nothing"),
        ({}, InputError, "from 1 to 20 fields"),
        (["money"], InputError, "dict of fields"),
        ({"a.b.c": "number"}, InputError, "cannot name a field"),
        ({"x": lambda text: [text]}, InputError, "pairs of offsets"),
        ({"t.title": "pattern:Region \\d", "t.phone": "phone"}, LearningError, "do not come in rows"),
    ],
)
def test_failures_name_the_field(wanted, error, message):
    with pytest.raises(error, match=message):
        unweave.learn_from_recognizers(map(directory, (0, 3)), wanted)


def test_no_row_of_a_long_list_is_taken_for_unwanted():
    def stock(numbers, kind):
        rows = "".join(f"<tr><td>Item {n}<td>${n}.50<td>June {1 + n % 28}, 2020" for n in numbers)
        return f'<h2>{kind}</h2><table class="stock {kind}">{rows}</table>'

    page = stock(range(100), "new") + stock(range(100, 120), "used")
    assert len(unweave.learn_from_recognizers([page], {"price": "money", "date": "date"}).extract(page)["rows"]) == 120

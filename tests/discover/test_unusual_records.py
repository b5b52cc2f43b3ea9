"""Values that some records, or some pages, write in another way."""

import pytest
from studio_pages import GROWERS, TEAS, framed

import unweave


def book(number, authors):
    links = " and ".join(f'<a href="/by/{name[:4]}">{name}</a>' for name in authors)
    facts = f"<li><b>ISBN-13</b>: 97800000{number}4417</li><li><b>Publisher</b>: {GROWERS[number]}</li>"
    return unweave.Page(framed(f'<h1>{TEAS[number]} Tales</h1><h3 class="author">by {links}</h3><ul>{facts}</ul>'))


def test_a_caption_with_digits_and_a_rare_second_author():
    names = ["Ada Stone", "Ben Hale", "Cora Wills", "Dan Frost", "Eve Marsh", "Finn Cole"]
    pages = [book(number, [name, "Gil Rowe"][: 1 + (number == 3)]) for number, name in enumerate(names)]
    values = list(unweave.discover(pages, detail=True).extract(pages[3]).values())
    assert ["Dan Frost", "Gil Rowe"] in values
    assert "9780000034417" in values


def test_a_date_is_found_in_the_rows_whose_author_has_no_link():
    def row(number):
        author = GROWERS[number % 7] if number % 3 == 2 else f'<a href="/by/{number}">{GROWERS[number % 7]}</a>'
        title = f'<h3><a href="/post/{number}">Notes on {TEAS[number % 10]}</a></h3>'
        return f'<li class="post">{title}<div class="meta">Entry By {author} - Oct {number + 1}, 2015</div></li>'

    page = unweave.Page(framed(f"<ul>{''.join(map(row, range(12)))}</ul>"))
    rows = unweave.discover([page]).extract(page)["rows"]
    assert [one["date"] for one in rows] == [f"Oct {day}, 2015" for day in range(1, 13)]


def test_a_value_that_holds_the_separator_ends_a_fixed_number_of_parts_from_the_end():
    def place(address):
        return unweave.Page(framed(f'<h1>Tea room</h1><p class="address">{address}</p>'))

    examples = [
        unweave.Example(place("via Roma 2, Lonigo, 36045, Italy"), {"street": "via Roma 2"}),
        unweave.Example(
            place("corte Alta, calle Lunga 4, Venice, 30124, Italy"), {"street": "corte Alta, calle Lunga 4"}
        ),
    ]
    record = unweave.learn(examples).extract(place("via Po 1, loc. Riva, int. 3, Turin, 10121, Italy"))
    assert record == {"street": "via Po 1, loc. Riva, int. 3"}


def test_a_header_of_plain_cells_is_no_record():
    goods = [
        ("Kettle", "$26.50", "July 2, 2021"),
        ("Lantern", "$13.15", "May 8, 2013"),
        ("Satchel", "$89.94", "June 3, 2010"),
    ]
    rows = "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in [("Item", "Price", "Added"), *goods])
    page = f"<h1>Stock</h1><table>{rows}</table>"
    assert [tuple(row.values()) for row in unweave.discover([page]).extract(page)["rows"]] == goods


@pytest.mark.parametrize("box", ["shown", "off"])
def test_what_the_style_hides_is_no_column_unless_it_is_the_whole_list(box):
    rows = "".join(f'<li><h3>{TEAS[n]}</h3><span>${n}.50</span><i class="off">Code {n}z</i></li>' for n in range(8))
    page = f'<style>.off {{ display: none }}</style><ul class="{box}">{rows}</ul>'
    (found,) = unweave.discover([page]).extract(page).values()
    assert [list(row.values()) for row in found] == [[TEAS[n], f"${n}.50"] for n in range(8)]

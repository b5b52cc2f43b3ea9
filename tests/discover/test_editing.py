import pytest
from result_pages import TITLES, each, page

import unweave
from unweave.api.editing import drop, rename, reorder
from unweave.wrapper.wrapper import loads

SHELVES = {"Sea": [("Lanterns", "$6"), ("Copper Sky", "$9")], "Land": [("Ash", "$8"), ("Orchard", "$4")]}
SHOP = page(
    "<h1>Harbour</h1>"
    + "".join(
        f"<section><h2>{name}</h2><ul>{''.join(f'<li><b>{t}</b> <i>{p}</i></li>' for t, p in books)}</ul></section>"
        for name, books in SHELVES.items()
    )
)
RECORD = {
    "name": "Harbour",
    "shelves": [
        {"name": name, "books": [{"title": t, "price": p} for t, p in books]} for name, books in SHELVES.items()
    ],
}


@pytest.fixture(params=["selector", "delimiters"])
def wrapper(request):
    return unweave.learn([unweave.Example(SHOP, RECORD)], method=request.param)


def read(wrapper):
    return loads(wrapper.dumps()).extract(SHOP)


def test_fields_are_renamed_at_every_level(wrapper):
    edited = rename(rename(rename(wrapper, "price", "cost"), ("shelves", "books"), "stock"), "name", "shop")
    assert read(edited)["shop"] == "Harbour"
    assert read(edited)["shelves"][1] == {
        "name": "Land",
        "stock": [{"title": "Ash", "cost": "$8"}, {"title": "Orchard", "cost": "$4"}],
    }
    assert read(wrapper) == RECORD


def test_dropping_leaves_the_other_values_as_they_were(wrapper):
    assert read(drop(wrapper, "name", "shelves.name", "title")) == {
        "shelves": [{"books": [{"price": p} for _, p in books]} for books in SHELVES.values()]
    }


def test_named_fields_go_first_at_their_own_level(wrapper):
    record = read(reorder(wrapper, ["shelves", "price"]))
    assert record == RECORD
    assert (list(record), list(record["shelves"][0]["books"][0])) == (["shelves", "name"], ["price", "title"])


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda w: rename(w, "prize", "cost"), "no field named 'prize'.*shelves.books.price"),
        (lambda w: rename(w, "price", "title"), "already a field 'title'"),
        (lambda w: rename(w, "price", "_page"), "underscore"),
        (lambda w: rename(w, "price", " "), "cannot name"),
        (lambda w: drop(rename(w, "title", "books"), "books"), "several fields"),
        (lambda w: drop(w, "title", "price"), "Drop shelves.books itself"),
        (lambda w: drop(w, "name", "shelves"), "Keep at least one"),
    ],
)
def test_a_bad_edit_says_what_to_do(wrapper, edit, message):
    with pytest.raises(unweave.InputError, match=message):
        edit(wrapper)


def test_dropping_the_column_that_told_rows_loses_no_row():
    rows = each("<li><h3>{t}</h3><a href=/b/{n}></a></li>").replace("</h3>", "</h3><p>$1.00</p>", 1)
    found = page(f"<ul>{rows.replace('Lanterns</h3>', 'Lanterns</h3><p>$2.00</p>')}</ul>")
    assert len(drop(unweave.discover([found]), "title").extract(found)["rows"]) == len(TITLES)

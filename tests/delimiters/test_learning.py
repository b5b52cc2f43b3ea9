import json
import random

import pytest

import unweave
from unweave import Example, InputError, LearningError, Page
from unweave.api import editing
from unweave.page.mention import mention_at
from unweave.wrapper.delimiters import Delimited, Delimiters, Repeat
from unweave.wrapper.wrapper import loads


def learn(*pairs):
    return unweave.learn([Example(Page(markup), record) for markup, record in pairs], method="delimiters")


def read(wrapper, markup):
    return wrapper.extract(Page(markup), force=True)


def test_single_values_and_lists():
    def film(title, year, cast):
        names = "".join(f"<li>{name}</li>" for name in cast)
        facts = f"<b>Rated:</b> 5<br><b>Year:</b> {year}<br>"
        return f"<ul><li>Home</li></ul><h1>{title}</h1>{facts}<h2>Cast</h2><ul>{names}</ul>"

    wrapper = learn((film("Tides", 1999, ["Ann", "Bo"]), {"title": "Tides", "year": "1999", "cast": ["Ann", "Bo"]}))
    assert read(wrapper, film("Salt &amp; <i>Sand</i>", 2004, ["Cy", "Di", "Cy"])) == {
        "title": "Salt & Sand",
        "year": "2004",
        "cast": ["Cy", "Di", "Cy"],
    }
    assert read(wrapper, "<p>Not found") == {"title": None, "year": None, "cast": []}


def test_a_listing_in_columns():
    def listing(*rows):
        lines = "".join(f"{name:<16}{size:>7}  {note}\r\n" for name, size, note in rows)
        return f"<pre>Name               Size  Note\r\n<hr>\r\n{lines}</pre><address>Index</address>"

    rows = [("read me.txt", "12K", "Start here"), ("data.zip", "1024K", "All of it"), ("a b.c", "1K", "Source")]
    wrapper = learn((listing(*rows), {"files": [dict(zip(("name", "size", "note"), row)) for row in rows]}))
    assert read(wrapper, listing(("old notes.doc", "7K", "Keep out")))["files"] == [
        {"name": "old notes.doc", "size": "7K", "note": "Keep out"}
    ]


def test_columns_of_a_listing_that_are_not_asked_for_are_passed_over():
    markup = (
        "<pre>\n" + "".join(f"{part:<9}{shelf}   {maker:<6}{cost}\n" for part, shelf, maker, cost in PARTS) + "</pre>"
    )
    wrapper = learn((markup, {"rows": [{"maker": maker, "cost": cost} for _, _, maker, cost in PARTS[:3]]}))
    assert read(wrapper, markup)["rows"][3] == {"maker": "Ace", "cost": "30"}


def test_plain_text_from_its_first_line_to_its_last():
    wrapper = learn(
        (
            "Ann Lee <ann@a.example>\nBo <bo@b.example>",
            {"to": [{"name": "Ann Lee", "mail": "ann@a.example"}, {"name": "Bo", "mail": "bo@b.example"}]},
        )
    )
    assert read(wrapper, "Cy Ng <cy@c.example>")["to"] == [{"name": "Cy Ng", "mail": "cy@c.example"}]


def table(*rows):
    body = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>\n" for row in rows)
    return f"<table><tr><td>Part</td><td>Bin</td><td>Maker</td><td>Cost</td></tr>\n{body}</table>"


PARTS = [("Bolt", "A", "Ace", "12"), ("Nut", "B", "Bix", "12"), ("Cog", "A", "Cor", "7"), ("Pin", "C", "Ace", "30")]


def test_a_few_rows_teach_the_table_though_columns_are_skipped_and_reordered():
    wrapper = learn((table(*PARTS), {"rows": [{"cost": "12", "part": "Nut"}, {"cost": "12", "part": "Bolt"}]}))
    assert read(wrapper, table(*PARTS))["rows"] == [{"cost": row[3], "part": row[0]} for row in PARTS]


def cards(*rows):
    def card(name, price, stock):
        return f"<div><h2>{name}</h2>" + (f"<em>{price}</em>" if price else "") + f"<i>{stock}</i></div>"

    return "<main>" + "".join(card(*row) for row in rows) + "</main><aside><em>$99</em></aside>"


def test_a_missing_value_shifts_nothing():
    rows = [("Jug", "$3", "few"), ("Pot", None, "none"), ("Pan", "$5", "many")]
    wrapper = learn((cards(*rows), {"rows": [dict(zip(("name", "price", "stock"), row)) for row in rows]}))
    later = read(wrapper, cards(("Cup", None, "few"), ("Mug", "$2", "few"), ("Urn", None, "none")))["rows"]
    assert [row["price"] for row in later] == [None, "$2", None]


def test_empty_cells():
    rows = [("Bolt", "", "Ace", "12"), ("Nut", "B", "&nbsp;", "12"), ("Cog", "", "", "7"), ("Pin", "C", "Ace", "30")]
    wanted = [{name: cell.removeprefix("&nbsp;") or None for name, cell in zip("abcd", row)} for row in rows]
    wrapper = learn((table(*rows), {"rows": wanted}))
    assert read(wrapper, table(*reversed(rows)))["rows"] == wanted[::-1]


def nested(*groups):
    return "".join(
        f"<h2>{name}</h2>" + "".join(f"<a>{tag}</a> " for tag in tags) + f"<i>{n}</i>" for name, tags, n in groups
    )


def nested_wrapper():
    rows = [{"name": "Fruit", "tags": ["fig", "date"], "n": "20"}, {"name": "Nuts", "tags": ["pecan"], "n": "10"}]
    return learn((nested(*(row.values() for row in rows)), {"rows": rows}))


def test_a_list_in_the_middle_of_each_row():
    assert read(nested_wrapper(), nested(("Herbs", [], 0), ("Roots", ["yam", "beet", "leek"], 3)))["rows"] == [
        {"name": "Herbs", "tags": [], "n": "0"},
        {"name": "Roots", "tags": ["yam", "beet", "leek"], "n": "3"},
    ]


def test_columns_can_be_renamed_and_dropped():
    wrapper = editing.drop(editing.rename(nested_wrapper(), "rows.n", "count"), "rows.name")
    assert read(wrapper, nested(("Roots", ["yam"], 3)))["rows"] == [{"tags": ["yam"], "count": "3"}]


def test_nested_columns_can_be_renamed():
    markup = "<h2>Fruit</h2><a>fig</a><i>1</i><a>date</a><i>2</i><h2>Nuts</h2><a>pecan</a><i>3</i>"
    rows = [{"name": "Fruit", "kinds": [{"kind": "fig", "n": "1"}, {"kind": "date", "n": "2"}]}]
    wrapper = editing.rename(learn((markup, {"rows": rows})), "rows.kinds.n", "count")
    assert read(wrapper, markup)["rows"][1] == {"name": "Nuts", "kinds": [{"kind": "pecan", "count": "3"}]}


def test_attributes_keep_their_ampersands_and_mentions_have_addresses():
    wrapper = learn(('<li><a href="/q?a=1&amp;b=2">x</a>', {"link": "/q?a=1&b=2"}))
    page = Page('<li><a href="/q?a=3&copy=4">y</a>')
    assert wrapper.extract(page, force=True) == {"link": "/q?a=3&copy=4"}
    page = Page("<p>\r\n<b>Caf&eacute;</b>")
    (match,) = learn(("<p>\r\n<b>Tea</b>", {"drink": "Tea"})).read(page, force=True).matches["drink"]
    assert mention_at(page, match.mention.address).text == "Café"


def test_picks_and_rejections_choose_among_equal_texts():
    markup = "<p><b>Oak</b> <i>Oak</i></p>"
    wrapper = learn((markup, {"wood": "Oak", "_picked": {"wood": "/html/body/p/i"}}))
    assert read(wrapper, "<p><b>Ash</b> <i>Elm</i></p>") == {"wood": "Elm"}
    markup = "<ul><li>Oak</li><li>Ash</li><li>Elm</li><br><li>More</li></ul>"
    wrapper = learn((markup, {"woods": ["Oak", "Ash"], "_rejected": {"woods": ["/html/body/ul/li[4]"]}}))
    assert read(wrapper, markup) == {"woods": ["Oak", "Ash", "Elm"]}


def test_a_site_that_delimiters_cannot_express_names_the_field():
    with pytest.raises(LearningError, match="delimiters method cannot express colour"):
        learn(("one red two", {"colour": "red"}), ("<b>x</b>y(blue)z", {"colour": "blue"}))


@pytest.mark.parametrize(
    "change",
    [
        {"body": {"part": "repeat", "parts": []}},
        {"body": {"part": "repeat", "parts": [{"part": "value", "left": "", "right": "x"}]}},
        {"body": {"part": "repeat", "parts": [{"part": "value", "left": "a", "right": "b", "via": ["c"] * 2000}]}},
        {"cells": {"name": {"part": 9}}},
    ],
)
def test_a_damaged_rule_is_refused_at_loading(change):
    stored = json.loads(nested_wrapper().dumps())
    stored["fields"][0]["rules"][0] |= change
    with pytest.raises(InputError, match="not a valid wrapper"):
        loads(json.dumps(stored).encode())


MARKS = ["<b>", "</b>", "<i>", "</i>", "<td>", "<br>", "<li>", "<p>", " | ", ": ", "\n", "; ", "<hr>", " (", ") "]
WORDS = ["oak", "ash", "elm", "fir", "yew", "12", "7", "oak ash", "b", "i"]


def random_site(chance):
    def marks():
        return "".join(chance.choices(MARKS, k=chance.randint(1, 3)))

    columns = {f"c{n}": marks() for n in range(chance.randint(1, 4))}
    head, end, tail = marks() + "top" + marks(), marks(), marks() + "foot" + marks()
    for _ in range(chance.randint(1, 3)):
        rows = [
            {name: chance.choice(WORDS) + chance.choice(["", "s", " tree"]) for name in columns}
            for _ in range(chance.randint(1, 5))
        ]
        yield (
            head
            + "".join("".join(left + " " + row[name] + " " for name, left in columns.items()) + end for row in rows)
            + tail,
            rows,
        )


def test_a_wrapper_that_was_learned_reproduces_its_examples():
    silent = 0
    for seed in range(120):
        site = list(random_site(random.Random(seed)))
        try:
            wrapper = learn(*((markup, {"rows": rows, "_complete": ["rows"]}) for markup, rows in site))
        except LearningError:
            continue
        if not any(notice.serious for notice in wrapper.notices):
            silent += 1
            saved = loads(wrapper.dumps())
            assert [saved.extract(Page(markup))["rows"] for markup, _ in site] == [rows for _, rows in site], seed
    assert silent >= 110


def test_a_word_before_a_date_does_not_end_the_list_at_a_search_word():
    def results(word, sections):
        rows = [{"teaser": f"Teaser {n}", "filed": f"{kind}, May {n + 1}, 2020"} for n, kind in enumerate(sections)]
        title = f"<h3><b>{word}</b> <b>tea</b> notes</h3>"
        return "".join(f"<div>{title}<p>{row['teaser']}</p><i>{row['filed']}</i></div>" for row in rows), rows

    markup, rows = results("green", ["News", "Views", "News", *["Long reads"] * 5])
    wrapper = learn((markup, {"rows": rows[:3]}))
    markup, rows = results("black", ["Long reads", "News", "Long reads"])
    assert read(wrapper, markup)["rows"] == rows


def test_any_hand_written_rule_reads_any_text_to_its_end():
    chooser, strings = random.Random(1), ["a", "b", "<", " ", "  ", "ab", "\n"]

    def part(depth):
        if depth and chooser.random() < 0.35:
            return repeat(depth - 1)
        return Delimited(*chooser.choices(strings, k=2), tuple(chooser.choices(strings, k=chooser.randint(0, 2))))

    def repeat(depth):
        parts = tuple(part(depth) for _ in range(chooser.randint(1, 3)))
        return Repeat(parts, *chooser.choices(["", "", *strings], k=2), chooser.random() < 0.5)

    for _ in range(200):
        text = "".join(chooser.choices(chooser.sample(strings, chooser.randint(1, 5)), k=300))
        starts = [row.start for row in Delimiters(repeat(3), bounded=chooser.random() < 0.5).scan(text)]
        assert starts == sorted(set(starts)) and all(0 <= start < len(text) for start in starts)

import json
import os
import random
import subprocess
import sys
from pathlib import Path

import pytest

import unweave
from unweave import Example, LearningError, Page
from unweave.wrapper.wrapper import loads

BOOKSHOP = Path(__file__).parents[2] / "examples" / "bookshop"


def page(body):
    return Page(f"<title>Shop</title><nav><ul><li><a href='/'>Home</a></li></ul></nav><main>{body}</main>")


def learn(*examples):
    wrapper = unweave.learn([Example(page(body), record) for body, record in examples], method="yebra")
    assert [notice.text for notice in wrapper.notices if notice.serious] == []
    return loads(wrapper.dumps())


def extract(wrapper, body):
    return wrapper.extract(page(body), force=True)


def facts(**values):
    return (
        "<table>" + "".join(f"<tr><th>{name}</th><td>{value}</td></tr>" for name, value in values.items()) + "</table>"
    )


def bookshop(name):
    for line in (BOOKSHOP / name).read_text("utf8").splitlines():
        record = json.loads(line)
        yield Page((BOOKSHOP / record.pop("_page")).read_bytes()), record


def test_the_example_site():
    wrapper = unweave.learn([Example(*pair) for pair in bookshop("examples.jsonl")], method="yebra")
    for book, record in bookshop("truth.jsonl"):
        assert wrapper.extract(book) == record


def test_a_value_follows_its_label_and_is_empty_without_it():
    wrapper = learn(
        (facts(Colour="Red", Size="Big"), {"hue": "Red"}), (facts(Colour="Tan", Size="Wee"), {"hue": "Tan"})
    )
    assert wrapper.describe() == 'hue: the text of `td` if its label is "Colour"'
    assert extract(wrapper, facts(Size="Big", Colours="Blue")) == {"hue": "Blue"}
    assert extract(wrapper, facts(Size="Big")) == {"hue": None}


def test_a_neighbour_tells_the_node():
    body = '<p><img class="{}"><span>{}</span></p><p><img class="{}"><span>{}</span></p>'.format
    wrapper = learn((body("fax", "Ann", "desk", "Bo"), {"who": "Bo"}), (body("desk", "Cy", "fax", "Di"), {"who": "Cy"}))
    assert 'its left sibling\'s classes include "desk"' in wrapper.describe()
    assert extract(wrapper, body("fax", "Ed", "desk", "Flo")) == {"who": "Flo"}


def test_text_shape_serves_where_the_markup_tells_nothing():
    def body(*items):
        return "".join(f"<p>{item}</p>" for item in items)

    wrapper = learn(
        (body("blue", "$4.50", "soft"), {"price": "$4.50"}),
        (body("$12.00", "tall", "dry"), {"price": "$12.00"}),
        (body("wide", "old", "$7.25"), {"price": "$7.25"}),
    )
    assert extract(wrapper, body("a", "b", "c", "$99.00", "d")) == {"price": "$99.00"}


def test_bare_text_attributes_and_parts_of_a_text():
    body = '<p><b>Maker:</b> {}<br><b>Made:</b> in {} by hand</p><img class="photo" src="{}"><img src="/x.png">'.format
    wrapper = learn(
        (body("Acme", "1990", "/a.png"), {"maker": "Acme", "year": "1990", "photo": "/a.png"}),
        (body("Bolt", "1971", "/b.png"), {"maker": "Bolt", "year": "1971", "photo": "/b.png"}),
    )
    assert extract(wrapper, body("Cog & Co", "2004", "/c.png")) == {
        "maker": "Cog & Co",
        "year": "2004",
        "photo": "/c.png",
    }


def test_of_rival_mentions_it_takes_the_one_that_all_examples_share():
    body = '<p class="featured">{}</p><div class="maker">{}</div>'.format
    wrapper = learn((body("Acme", "Acme"), {"by": "Acme"}), (body("Acme", "Bolt"), {"by": "Bolt"}))
    assert extract(wrapper, body("Acme", "Cog")) == {"by": "Cog"}


def test_a_picked_mention_beats_its_rivals():
    body = '<h1>{}</h1><p class="crumb">{}</p>'.format
    wrapper = learn((body("Lamp", "Lamp"), {"name": "Lamp", "_picked": {"name": "/html/body/main/p"}}))
    assert extract(wrapper, body("Big desk", "Desk")) == {"name": "Desk"}


def test_a_value_in_one_of_two_places():
    wrapper = learn(('<h1 class="name">Lamp</h1>', {"name": "Lamp"}), ('<p id="offer">Desk</p>', {"name": "Desk"}))
    assert (
        extract(wrapper, '<p id="offer">Sofa</p>') == extract(wrapper, '<h1 class="name">Sofa</h1>') == {"name": "Sofa"}
    )


def test_no_rule_remembers_a_value():
    body = '<p><span class="tag-{0} hue">{0}</span> <span class="size">big</span></p>'.format
    assert extract(learn((body("crimson"), {"shade": "crimson"})), body("teal")) == {"shade": "teal"}


def items(*names, marked=()):
    return "<ul class='tags'>" + "".join(f"<li class='{'ad' * (n in marked)} tag'>{n}</li>" for n in names) + "</ul>"


def test_the_start_of_a_list_teaches_all_of_it():
    wrapper = learn((items("oak", "elm", "ash", "fir", "yew"), {"trees": ["oak", "elm"]}))
    assert extract(wrapper, items("box", "bay", "box")) == {"trees": ["box", "bay", "box"]}


def test_a_list_of_lines_may_have_only_one():
    body = '<p class="hours">{}</p><p>Ring<br>twice</p>'.format
    wrapper = learn((body("Mon 9-5<br>Tue 9-1"), {"open": ["Mon 9-5", "Tue 9-1"]}))
    assert extract(wrapper, body("Sat 8-4")) == {"open": ["Sat 8-4"]}


def test_look_alikes_are_negatives_in_a_complete_list():
    wrapper = learn((items("oak", "buy", "elm", marked=["buy"]), {"trees": ["oak", "elm"], "_complete": ["trees"]}))
    assert extract(wrapper, items("win", "box", "bay", marked=["win"])) == {"trees": ["box", "bay"]}


def test_a_rejected_mention_is_a_negative():
    record = {"trees": ["oak", "elm"], "_rejected": {"trees": ["/html/body/main/ul/li[3]"]}}
    wrapper = learn((items("oak", "elm", "buy", "ash", marked=["buy"]), record))
    assert extract(wrapper, items("win", "box", marked=["win"])) == {"trees": ["box"]}


def test_a_list_under_another_label_is_another_list():
    def body(**lists):
        links = {label: ", ".join(f"<a class='person'>{name}</a>" for name in names) for label, names in lists.items()}
        return "".join(f"<p><b>{label}:</b> {shown}</p>" for label, shown in links.items())

    wrapper = learn((body(Writers=["Ann", "Bo"], Stars=["Cy", "Di"]), {"by": ["Ann", "Bo"]}))
    assert 'if its label is "Writers:"' in wrapper.describe()
    assert extract(wrapper, body(Stars=["Ed"], Writer=["Flo"])) == {"by": ["Flo"]}


ROWS = [{"name": name, "price": f"${price}"} for name, price in zip(["Lamp", "Desk", "Sofa", "Rug", "Bed"], "52757")]


@pytest.mark.parametrize(
    ("frame", "row"),
    [
        ("<table><tr><th>Item</th><th>Cost</th></tr>{}</table>", "<tr><td>{name}</td><td>{price}</td></tr>"),
        ("<table>{}</table>", "<tr><td>{name}</td><td>{price}</td></tr>"),
        ("{}", '<div class="card"><h3><a href="#">{name}</a></h3><p><span class="cost">{price}</span></p></div>'),
        ("<dl>{}</dl>", "<dt>{name}</dt><dd>{price}</dd>"),
        ("<p>{}</p>", "<b>{name}</b> {price}<br>"),
        ("<table>{}</table>", '<tr class="top"><td>{name}</td></tr><tr><td><i>{price}</i></td></tr>'),
    ],
)
def test_three_rows_teach_the_table(frame, row):
    def body(rows):
        return frame.format("".join(row.format(**each) for each in rows))

    wrapper = learn((body(ROWS), {"rows": ROWS[:3]}))
    assert extract(wrapper, body(ROWS[::-1] * 2)) == {"rows": ROWS[::-1] * 2}


def cards(rows):
    cells = ("".join(f'<span class="{name}">{value}</span> ' for name, value in row.items() if value) for row in rows)
    return "".join(f'<div class="card">{shown}</div>' for shown in cells)


def test_a_missing_cell_shifts_nothing():
    gaps = [ROWS[0] | {"price": None}, ROWS[1], ROWS[2] | {"name": None}]
    assert extract(learn((cards(ROWS), {"rows": ROWS[:3]})), cards(gaps)) == {"rows": gaps}


def test_a_column_that_one_row_of_a_long_table_has():
    rows = [{"name": f"Item {n}x", "note": "rare" if n == 101 else None} for n in range(200)]
    assert extract(learn((cards(rows), {"rows": rows})), cards(rows)) == {"rows": rows}


@pytest.mark.parametrize("group", ["<section><h2>{}</h2>{}</section>", "<h2>{}</h2>{}"])
def test_nested_rows(group):
    def body(rooms):
        return "".join(group.format(room["room"], cards(room["things"])) for room in rooms)

    rooms = [{"room": "Study", "things": ROWS[:2]}, {"room": "Hall", "things": ROWS[2:]}]
    other = [{"room": "Attic", "things": ROWS[4:]}, *rooms[::-1]]
    assert extract(learn((body(rooms), {"rooms": rooms})), body(other)) == {"rooms": other}


@pytest.mark.parametrize(
    ("body", "record"),
    [
        ('<script type="application/ld+json">{"@type": "Book", "sku": "B-17"}</script>', {"code": "B-17"}),
        ("<pre>Lamp 5\nDesk 2\nSofa 7</pre>", {"code": [{"name": "Lamp", "n": "5"}, {"name": "Desk", "n": "2"}]}),
    ],
)
def test_what_it_cannot_express_is_an_error_that_names_the_field(body, record):
    with pytest.raises(LearningError, match="yebra method finds no rule for code"):
        learn((body, record))


@pytest.mark.parametrize("seed", range(15))
def test_a_learned_wrapper_reproduces_its_examples(seed):
    chance = random.Random(seed)
    shapes = ["<p><b>{0}:</b> {1}</p>", '<div class="{0}">{1}</div>', "<dl><dt>{0}<dd>{1}</dl>", "<p>{0}: {1}</p>"]
    lines = {name: chance.choice(shapes) for name in ("colour", "maker", "size", "town")}
    examples = []
    for _ in range(3):
        record = {name: "".join(chance.choices("abcdefgh", k=7)) for name in lines}
        examples.append(("".join(lines[n].format(n, record[n]) for n in chance.sample(list(lines), 4)), record))
    wrapper = learn(*examples)
    assert [extract(wrapper, body) for body, _ in examples] == [record for _, record in examples]


def test_the_same_input_gives_the_same_bytes(tmp_path):
    for seed in "12":
        command = ["learn", "--examples", BOOKSHOP / "examples.jsonl", "--method", "yebra", "-o", tmp_path / seed]
        environment = os.environ | {"PYTHONHASHSEED": seed}
        subprocess.run([sys.executable, "-m", "unweave", *command], env=environment, check=True, capture_output=True)
    assert (tmp_path / "1").read_bytes() == (tmp_path / "2").read_bytes()

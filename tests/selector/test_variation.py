"""Pages that differ from the examples in ways that sites really do. The last page of each case is the fresh one."""

import json

import pytest
from shop import learn, page


def rows(names, *lines):
    return [dict(zip(names.split(), line)) for line in lines]


def each(form, *items):
    return "".join(form.format(*item) if isinstance(item, tuple) else form.format(item) for item in items)


def table(*lines, head=""):
    body = "".join("<tr>" + each("<td>{}</td>", *line) + "</tr>" for line in lines)
    return (
        f"<table>{'<thead><tr>' + each('<th>{}</th>', *head.split()) + '</tr></thead>' if head else ''}{body}</table>"
    )


def linked(**thing):
    return f'<script type="application/ld+json">{json.dumps(thing)}</script>'


ITEM = '<li class="{}"><a href="/i">{}</a> <span class="price">{}</span></li>'
HIT = '<div class="hit"><h3>{}</h3><p>{}</p></div>'
TILE = "<td><b>{}</b><br><i>{}</i></td>"
CELLS = '<div class="cell summary col-first">{}</div><div class="cell summary col-last">{}</div>'
SPEC = '<div class="spec"><div class="k">{}</div><div class="v">{}</div></div>'

CASES = {
    "a value that is linked only sometimes": [
        ('<h1>Tides</h1><p class="by"><a href="/ann">Ann Lee</a></p>', {"by": "Ann Lee"}),
        ('<h1>Reefs</h1><p class="by"><a href="/bo">Bo Ray</a></p>', {"by": "Bo Ray"}),
        ('<h1>Fog</h1><p class="by">Staff</p>', {"by": "Staff"}),
    ],
    "highlighted words and comments inside a value": [
        (each(HIT, ("Iron pan", "Heavy."), ("Clay pot", "Red.")), {"hits": rows("name", ("Iron pan",), ("Clay pot",))}),
        (
            each(HIT, ("Tin <mark>mug</mark>s", "Light."), ("2<!-- --> jugs<wbr>et", "Tall.")),
            {"hits": rows("name", ("Tin mugs",), ("2 jugset",))},
        ),
    ],
    "an example that is highlighted whole": [
        (each(HIT, ("<b>Pan</b>", "Heavy."), ("<b>Pan</b> lid", "Red.")), {"names": ["Pan", "Pan lid"]}),
        (each(HIT, ("Big <b>pot</b>", "Light."), ("Kettle", "Tall.")), {"names": ["Big pot", "Kettle"]}),
    ],
    "striped and featured rows": [
        (
            f"<ul>{each(ITEM, ('odd first', 'Pan', '$1'), ('even', 'Wok', '$2'), ('odd last', 'Jug', '$3'))}</ul>",
            {"items": rows("name price", ("Pan", "$1"), ("Wok", "$2"), ("Jug", "$3"))},
        ),
        (
            f"<ul>{each(ITEM, ('odd featured', 'Pot', '$4'), ('even last', 'Lid', '$5'))}</ul>",
            {"items": rows("name price", ("Pot", "$4"), ("Lid", "$5"))},
        ),
    ],
    "one result in the example and several later": [
        (f'<div class="hits">{HIT.format("Pan", "Heavy.")}</div>', {"hits": rows("name note", ("Pan", "Heavy."))}),
        (
            f'<div class="hits">{each(HIT, ("Pot", "Red."), ("Lid", "Flat."))}</div>',
            {"hits": rows("name note", ("Pot", "Red."), ("Lid", "Flat."))},
        ),
    ],
    "no result at all": [
        (
            f'<h1>Pans</h1><ul class="found">{each(ITEM, ("i", "Pan", "$1"), ("i", "Wok", "$2"))}</ul>',
            {"names": ["Pan", "Wok"]},
        ),
        ('<h1>Urns</h1><ul class="found"></ul>', {"names": []}),
    ],
    "two fields with one value": [
        ('<h1>Pan</h1><p class="list">$5</p><p class="ours">$5</p>', {"list": "$5", "ours": "$5"}),
        ('<h1>Pot</h1><p class="list">$9</p><p class="ours">$7</p>', {"list": "$9", "ours": "$7"}),
    ],
    "two columns with one value in the first row": [
        (
            table(("Ash", 2, 2), ("Elm", 3, 1), head="Team W L"),
            {"teams": rows("team won lost", ("Ash", "2", "2"), ("Elm", "3", "1"))},
        ),
        (table(("Oak", 0, 4), head="Team W L"), {"teams": rows("team won lost", ("Oak", "0", "4"))}),
    ],
    "an empty cell": [
        (
            table(("Ash", 2, "x"), ("Elm", 3, "y"), head="A B C"),
            {"t": rows("a b c", ("Ash", "2", "x"), ("Elm", "3", "y"))},
        ),
        (
            table(("Oak", "", "z"), ("", 5, "w"), head="A B C"),
            {"t": rows("a b c", ("Oak", None, "z"), (None, "5", "w"))},
        ),
    ],
    "an empty cell in a table with no header": [
        (table(("Ash", 2, "x"), ("Elm", 3, "y")), {"t": rows("a b c", ("Ash", "2", "x"), ("Elm", "3", "y"))}),
        (table(("", 5, "w"), ("Oak", "", "z")), {"t": rows("a b c", (None, "5", "w"), ("Oak", None, "z"))}),
    ],
    "a section row that spans the table": [
        (table(("Ash", 2), ("Elm", 3), head="Tree Age"), {"t": rows("tree age", ("Ash", "2"), ("Elm", "3"))}),
        (
            table(("Oak", 9), ("Yew", 7), head="Tree Age").replace(
                "<tr><td>Yew", '<tr><td colspan="2">Evergreen</td></tr><tr><td>Yew'
            ),
            {"t": rows("tree age", ("Oak", "9"), ("Yew", "7"))},
        ),
    ],
    "two tables of one shape": [
        (
            f"<h2>Arrivals</h2>{table(('Gull', 9), ('Tern', 10), head='Ship At')}"
            f"<h2>Departures</h2>{table(('Auk', 8), ('Skua', 11), head='Ship At')}",
            {"out": rows("ship at", ("Auk", "8"), ("Skua", "11"))},
        ),
        (
            f"<h2>Arrivals</h2>{table(('Coot', 7), head='Ship At')}"
            f"<h2>Departures</h2>{table(('Rail', 6), head='Ship At')}",
            {"out": rows("ship at", ("Rail", "6"))},
        ),
        (
            f"<h2>Departures</h2>{table(('Loon', 5), ('Shag', 4), head='Ship At')}",
            {"out": rows("ship at", ("Loon", "5"), ("Shag", "4"))},
        ),
    ],
    "records in a grid": [
        (
            f"<table><tr>{each(TILE, ('Pan', '$1'), ('Wok', '$2'))}</tr><tr>{TILE.format('Jug', '$3')}</tr></table>",
            {"items": rows("name price", ("Pan", "$1"), ("Wok", "$2"))},
        ),
        (
            f"<table><tr>{each(TILE, ('Pot', '$4'), ('Lid', '$5'))}</tr><tr>{TILE.format('Urn', '$6')}</tr></table>",
            {"items": rows("name price", ("Pot", "$4"), ("Lid", "$5"), ("Urn", "$6"))},
        ),
    ],
    "labels in boxes of one class": [
        (each(SPEC, ("Maker", "Holt"), ("Weight", "6 kg")), {"by": "Holt", "heavy": "6 kg"}),
        (each(SPEC, ("Finish", "Red"), ("Weight", "1 kg")), {"by": None, "heavy": "1 kg"}),
    ],
    "one label inside another": [
        ("<p>List price: $9<br>Price: $7</p>", {"price": "$7"}),
        ("<p>Sale Price: $1<br>List price: $4<br>Price: $3</p>", {"price": "$3"}),
    ],
    "a colon inside the value": [
        ("<ul><li>Title: Tides</li><li>Opens: 9:30</li></ul>", {"title": "Tides", "opens": "9:30"}),
        ("<ul><li>Opens: 10:15</li><li>Title: Fog: a history</li></ul>", {"title": "Fog: a history", "opens": "10:15"}),
    ],
    "the separator inside the value": [
        ('<p class="head">Tides - Quay Stores</p>', {"title": "Tides"}),
        ('<p class="head">Reefs - Quay Stores</p>', {"title": "Reefs"}),
        ('<p class="head">Fog - a history - Quay Stores</p>', {"title": "Fog - a history"}),
    ],
    "brackets inside a title with a year": [
        ("<h1>Tides (1994)</h1>", {"title": "Tides", "year": "1994"}),
        ("<h1>Deep Reefs (2003)</h1>", {"title": "Deep Reefs", "year": "2003"}),
        ("<h1>2010 Fog (Part 2) (2011)</h1>", {"title": "2010 Fog (Part 2)", "year": "2011"}),
    ],
    "a list shown twice, for phones and for desks": [
        (
            '<ul class="tags phone"><li>tea</li><li>green</li></ul>'
            '<ul class="tags desk"><li>tea</li><li>green</li></ul>',
            {"tags": ["tea", "green"]},
        ),
        ('<ul class="tags phone"><li>pot</li></ul><ul class="tags desk"><li>pot</li></ul>', {"tags": ["pot"]}),
    ],
    "lists inside a list's items": [
        (
            "<ul class='toc'><li>Knots<ul><li>Bow</li><li>Reef</li></ul></li><li>Sails<ul><li>Jib</li></ul></li></ul>",
            {"parts": rows("name items", ("Knots", ["Bow", "Reef"]), ("Sails", ["Jib"]))},
        ),
        (
            "<ul class='toc'><li>Oars</li><li>Hulls<ul><li>Keel</li></ul></li></ul>",
            {"parts": rows("name items", ("Oars", []), ("Hulls", ["Keel"]))},
        ),
    ],
    "unclosed tags": [
        ("<ul class=a><li>Bow<li>Reef</ul><p class=b>One<p class=c>Two", {"knots": ["Bow", "Reef"], "b": "One"}),
        ("<UL CLASS=a><LI>Hitch</UL><P CLASS=b>Three<P CLASS=c>Four", {"knots": ["Hitch"], "b": "Three"}),
    ],
    "records between rules": [
        (
            "<b>Gull</b><br>40 tons<hr><b>Tern</b><br>55 tons<hr>",
            {"ships": rows("name size", ("Gull", "40 tons"), ("Tern", "55 tons"))},
        ),
        ("<b>Auk</b><br>9 tons<hr><b>Skua</b><hr>", {"ships": rows("name size", ("Auk", "9 tons"), ("Skua", None))}),
    ],
    "records as lines of text": [
        (
            '<p class="crew">Ann Lee - cook<br>Bo Ray - mate</p>',
            {"crew": rows("name post", ("Ann Lee", "cook"), ("Bo Ray", "mate"))},
        ),
        (
            '<p class="crew">Cy - pilot<br>Di Fox - first mate<br>Ed - boy</p>',
            {"crew": rows("name post", ("Cy", "pilot"), ("Di Fox", "first mate"), ("Ed", "boy"))},
        ),
    ],
    "the full text in an attribute": [
        (
            '<h3><a href="/1" title="Tides">Tides</a></h3><h3><a href="/2" title="A Long Sea Tale">A Long…</a></h3>',
            {"titles": ["Tides", "A Long Sea Tale"]},
        ),
        ('<h3><a href="/3" title="The Deep Reefs">The Deep…</a></h3>', {"titles": ["The Deep Reefs"]}),
    ],
    "a machine-readable date": [
        ('<h1>Tides</h1><time datetime="2026-03-04">yesterday</time>', {"on": "2026-03-04"}),
        ('<h1>Fog</h1><time datetime="2026-01-19">in winter</time>', {"on": "2026-01-19"}),
    ],
    "the largest picture of a set": [
        ('<h1>Pan</h1><img srcset="/s/pan.jpg 1x, /l/pan.jpg 2x">', {"image": "/l/pan.jpg"}),
        ('<h1>Pot</h1><img srcset="/s/p-2.png 1x, /l/p-2.png 2x">', {"image": "/l/p-2.png"}),
    ],
    "an address in a mail link": [
        (
            '<h1>Ann</h1><a href="/home">Home page</a> <a href="mailto:ann@quay.example">Write</a>',
            {"mail": "ann@quay.example"},
        ),
        ('<h1>Bo</h1><a href="mailto:bo@dock.example">Write to Bo</a>', {"mail": "bo@dock.example"}),
    ],
    "an author that is a name, a thing or several": [
        ("<h1>A</h1>" + linked(**{"@type": "Book", "author": {"name": "Ann Lee"}}), {"by": ["Ann Lee"]}),
        (
            "<h1>B</h1>" + linked(**{"@type": "Book", "author": ["Bo Ray", {"name": "Cy Orr"}]}),
            {"by": ["Bo Ray", "Cy Orr"]},
        ),
    ],
    "named properties in JSON": [
        (
            linked(**{"@type": "Product", "has": [{"name": "Mass", "value": "6 kg"}, {"name": "Hue", "value": "Red"}]}),
            {"w": "6 kg"},
        ),
        (
            linked(**{"@type": "Product", "has": [{"name": "Hue", "value": "Tan"}, {"name": "Mass", "value": "1 kg"}]}),
            {"w": "1 kg"},
        ),
    ],
    "a field in one of two places": [
        ('<h1>Pan</h1><p class="price">$4</p>', {"price": "$4"}),
        ('<h1>Pot</h1><div class="deal"><s>$9</s> <b>$7</b></div>', {"price": "$7"}),
        ('<h1>Lid</h1><div class="deal"><s>$3</s> <b>$2</b></div>', {"price": "$2"}),
    ],
    "a sale price beside the usual one": [
        ('<h1>Pan</h1><p><span class="price">$4</span></p>', {"price": "$4"}),
        ('<h1>Pot</h1><p><del class="price">$9</del> <ins class="price">$7</ins></p>', {"price": "$7"}),
        ('<h1>Lid</h1><p><span class="price">$2</span></p>', {"price": "$2"}),
    ],
    "a missing value whose like is in the sidebar": [
        ('<h1>Pan</h1><p><span class="price">$4.00</span></p>', {"name": "Pan", "price": "$4.00"}),
        ("<h1>Pot</h1><p>Sold out</p>", {"name": "Pot", "price": None}),
    ],
    "a missing value whose like is in related items": [
        (
            '<div class="item"><h1>Pan</h1><b class="cost">$4</b></div>'
            '<div class="related"><b class="cost">$1</b></div>',
            {"name": "Pan", "cost": "$4"},
        ),
        (
            '<div class="item"><h1>Pot</h1></div><div class="related"><b class="cost">$2</b></div>',
            {"name": "Pot", "cost": None},
        ),
    ],
    "an optional line before the value": [
        ('<p class="at">Mill Shop<br>4 Weir Road<br>AB1 2CD</p>', {"code": "AB1 2CD"}),
        ('<p class="at">Dock Shop<br>Unit 3<br>Pier Road<br>XY9 8ZZ</p>', {"code": "XY9 8ZZ"}),
    ],
    "negative and grouped numbers in a sentence": [
        ('<p class="now">It is 12 degrees at 300 m.</p>', {"heat": "12", "height": "300"}),
        ('<p class="now">It is -3.5 degrees at 1,200 m.</p>', {"heat": "-3.5", "height": "1,200"}),
    ],
    "readings above characters": [
        ("<h1><ruby>海<rp>(</rp><rt>うみ</rt><rp>)</rp></ruby>の本</h1>", {"title": "海の本"}),
        ("<h1>青い<ruby>空<rt>そら</rt></ruby></h1>", {"title": "青い空"}),
    ],
    "products side by side in a table's columns": [
        (
            "<table><tr><th>Model</th><td>Gull</td><td>Tern</td></tr>"
            "<tr><th>Tons</th><td>40</td><td>55</td></tr></table>",
            {"models": ["Gull", "Tern"], "tons": ["40", "55"]},
        ),
        (
            "<table><tr><th>Tons</th><td>9</td><td>7</td><td>3</td></tr>"
            "<tr><th>Model</th><td>Auk</td><td>Coot</td><td>Rail</td></tr></table>",
            {"models": ["Auk", "Coot", "Rail"], "tons": ["9", "7", "3"]},
        ),
    ],
    "paragraphs between two headings": [
        (
            "<h2>Story</h2><p>It rained.</p><p>It stopped.</p><h2>Notes</h2><p>None.</p>",
            {"story": "It rained. It stopped."},
        ),
        ("<h2>Cast</h2><p>Ann.</p><h2>Story</h2><p>Fog came.</p><h2>Notes</h2><p>Few.</p>", {"story": "Fog came."}),
    ],
    "rows as cells of a flat grid": [
        (
            each(CELLS, ("int", "size"), ("str", "name"), ("str", "kind")),
            {"t": rows("type name", ("int", "size"), ("str", "name"))},
        ),
        (
            each(CELLS, ("bool", "empty"), ("int", "depth")),
            {"t": rows("type name", ("bool", "empty"), ("int", "depth"))},
        ),
    ],
    "links that repeat their text in their address": [
        ('<p><a href="/t/oak" rel="tag">oak</a>, <a href="/t/pine" rel="tag">pine</a></p>', {"tags": ["oak", "pine"]}),
        ('<p><a href="/t/red-elm" rel="tag">red elm</a></p>', {"tags": ["red elm"]}),
    ],
    "another value before the separator": [
        ("<h1>Cook</h1><p>Acme · Berlin, Germany · Contract</p>", {"kind": "Contract"}),
        ("<h1>Mate</h1><p>Holt · Oslo, Norway · Full time</p>", {"kind": "Full time"}),
    ],
    "a missing value beside its like": [
        (
            '<p><i class="chip">$70,000 a year</i><i class="chip">12 applicants</i></p><h1>Cook</h1>',
            {"job": "Cook", "pay": "$70,000"},
        ),
        ('<p><i class="chip">4 applicants</i></p><h1>Mate</h1>', {"job": "Mate", "pay": None}),
    ],
    "a value in a form field": [
        (
            '<h1>Pan</h1><input type="hidden" name="t" value="x9"><input type="hidden" name="sku" value="P-1">',
            {"code": "P-1"},
        ),
        ('<h1>Pot</h1><input type="hidden" name="sku" value="Q-22">', {"code": "Q-22"}),
    ],
}


@pytest.mark.parametrize("name", CASES)
def test_fresh_page_gives_its_record(name):
    *examples, (body, record) = CASES[name]
    wrapper = learn(*examples)
    assert not [notice for notice in wrapper.notices if notice.serious]
    assert wrapper.extract(page(body)) == record, wrapper.describe()

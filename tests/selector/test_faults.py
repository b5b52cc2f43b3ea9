"""Each case is a kind of page that scrapers get wrong: the examples, then a fresh page and its right record."""

import json

import pytest
from shop import learn, page

import unweave


def rows(names, *lines):
    return [dict(zip(names.split(), line)) for line in lines]


def cards(*items):
    return "".join(
        f'<div class="card"><h2>{name}</h2>' + (f'<span class="price">{price}</span>' if price else "") + "</div>"
        for name, price in items
    )


def specs(**values):
    return (
        "<h1>Tool</h1><table>" + "".join(f"<tr><td>{k}</td><td>{v}</td></tr>" for k, v in values.items()) + "</table>"
    )


def lines(**values):
    return "<h1>Part</h1><p>" + "".join(f"<b>{k}:</b> {v}<br>" for k, v in values.items()) + "</p>"


def table(header, *body):
    head = "".join(f"<th>{name}</th>" for name in header.split())
    return f"<table><tr>{head}</tr>" + "".join(f"<tr>{row}</tr>" for row in body) + "</table>"


def cells(*texts):
    return "".join(f"<td>{text}</td>" for text in texts)


def script(data, attributes='type="application/ld+json"'):
    return f"<script {attributes}>{json.dumps(data)}</script>"


def next_data(*items):
    found = [{"title": title, "stock": stock} for title, stock in items]
    return '<div id="app"></div>' + script({"props": {"items": found}}, 'id="__NEXT_DATA__" type="application/json"')


def stories(*items):
    two = '<tr><td><a href="/s">{}</a></td></tr><tr><td><small>{} points</small></td></tr>'
    return "<table>" + "".join(two.format(*item) for item in items) + "</table>"


def comment(who, text, replies=""):
    return f'<div class="comment"><b class="who">{who}</b><p class="says">{text}</p>{replies}</div>'


CASES = {
    "a bare less-than sign": [
        ('<h1>Cap</h1><p class="spec">Light (<50 g)</p>', {"spec": "Light (<50 g)"}),
        ('<h1>Hat</h1><p class="spec">For days < 5 C, brim >4 cm</p>', {"spec": "For days < 5 C, brim >4 cm"}),
    ],
    "values between line breaks": [
        (
            '<p class="at">Mill Shop<br>4 Weir Road<br>Ashby</p><p class="open">Mon 9-5<br>Tue 9-1</p>',
            {"street": "4 Weir Road", "town": "Ashby", "open": ["Mon 9-5", "Tue 9-1"]},
        ),
        (
            '<p class="at">Dock Shop<br>Pier 2<br>Long Sands</p><p class="open">Wed 8-4<br>Fri 8-4<br>Sat 9-1</p>',
            {"street": "Pier 2", "town": "Long Sands", "open": ["Wed 8-4", "Fri 8-4", "Sat 9-1"]},
        ),
    ],
    "duplicates": [
        (cards(("Peg", "$2.00"), ("Pin", "$2.00"), ("Tag", "$4.00")), {"prices": ["$2.00", "$2.00", "$4.00"]}),
        (cards(("Cup", "$1.00"), ("Jug", "$5.00"), ("Mug", "$1.00")), {"prices": ["$1.00", "$5.00", "$1.00"]}),
    ],
    "entities": [
        ("<h1>Caf&eacute; stool &amp; cushion</h1>", {"title": "Café stool & cushion"}),
        ("<h1>Cr&#xE8;me jug &lt;new&gt;</h1>", {"title": "Crème jug <new>"}),
    ],
    "groups under headings": [
        (
            "<h2>Parts</h2><h3>Frame</h3><ul><li>4 legs</li><li>1 top</li></ul>"
            "<h3>Fixings</h3><ul><li>8 bolts</li></ul>"
            "<h2>Steps</h2><h3>Frame</h3><ol><li>Lay it out.</li></ol>",
            {"groups": rows("name parts", ("Frame", ["4 legs", "1 top"]), ("Fixings", ["8 bolts"]))},
        ),
        (
            "<h2>Parts</h2><h3>Shelf</h3><ul><li>1 board</li></ul>"
            "<h2>Steps</h2><h3>Shelf</h3><ol><li>Sand it.</li></ol>",
            {"groups": rows("name parts", ("Shelf", ["1 board"]))},
        ),
        (
            "<h2>Parts</h2><h3>Lid</h3><ul><li>2 hinges</li></ul><h3>Box</h3><ul><li>4 sides</li><li>1 base</li></ul>"
            "<h2>Steps</h2><h3>Lid</h3><ol><li>Fit it.</li></ol>",
            {"groups": rows("name parts", ("Lid", ["2 hinges"]), ("Box", ["4 sides", "1 base"]))},
        ),
    ],
    "generated class names": [
        (
            '<p><span class="Buy_fee__a8Xk2">$1.00</span> <span class="Buy_total__Zq9wd css-1x7bq">$9.00</span></p>',
            {"total": "$9.00"},
        ),
        ('<p><span class="Buy_total__mmPqe css-9kd2z">$7.50</span></p>', {"total": "$7.50"}),
    ],
    "hidden sort keys": [
        (
            table(
                "Name Votes", *(f"<td>{n}</td><td><i hidden>00{v}</i>{v}</td>" for n, v in (("Ash", 12), ("Elm", 7)))
            ),
            {"trees": rows("name votes", ("Ash", "12"), ("Elm", "7"))},
        ),
        (
            table("Name Votes", '<td>Oak</td><td><i style="display:none">0031</i>31</td>'),
            {"trees": rows("name votes", ("Oak", "31"))},
        ),
    ],
    "JSON-LD in CDATA": [
        (
            '<h1>Rack</h1><script type="application/ld+json">//<![CDATA[\n{"@type":"Product","sku":"R\\/1",'
            '"offers":{"price":18.50},}\n//]]></script>',
            {"sku": "R/1", "price": "18.50"},
        ),
        (
            "<h1>Bin</h1>" + script({"@graph": [{"@type": "Product", "sku": "B/7", "offers": [{"price": "4.00"}]}]}),
            {"sku": "B/7", "price": "4.00"},
        ),
    ],
    "lazily loaded images": [
        ('<h1>Stool</h1><img class="photo" src="/i/stool.jpg">', {"image": "/i/stool.jpg"}),
        ('<h1>Bench</h1><img class="photo" src="data:," data-src="/i/bench.jpg">', {"image": "/i/bench.jpg"}),
    ],
    "a list in each row": [
        (
            "<article><h2>Pears</h2><a>fruit</a> <a>winter</a></article><article><h2>Leeks</h2><a>roots</a></article>",
            {"posts": rows("title tags", ("Pears", ["fruit", "winter"]), ("Leeks", ["roots"]))},
        ),
        (
            "<article><h2>Moss</h2></article><article><h2>Ponds</h2><a>frogs</a> <a>reeds</a> <a>mud</a></article>",
            {"posts": rows("title tags", ("Moss", []), ("Ponds", ["frogs", "reeds", "mud"]))},
        ),
    ],
    "a missing cell": [
        (cards(("Pan", "$6.00"), ("Wok", "$9.00")), {"items": rows("name price", ("Pan", "$6.00"), ("Wok", "$9.00"))}),
        (cards(("Pot", None), ("Lid", "$2.00")), {"items": rows("name price", ("Pot", None), ("Lid", "$2.00"))}),
    ],
    "a missing cell in the first row of a grid": [
        (
            f'<div class="grid">{cards(("Pan", "$6.00"), ("Wok", "$9.00"))}</div>',
            {"items": rows("name price", ("Pan", "$6.00"), ("Wok", "$9.00"))},
        ),
        (
            f'<div class="grid">{cards(("Pot", None), ("Lid", "$2.00"))}</div>',
            {"items": rows("name price", ("Pot", None), ("Lid", "$2.00"))},
        ),
    ],
    "no-break spaces": [
        ('<p class="far">1&#8239;014&nbsp;km</p>', {"far": "1 014 km"}),
        ('<p class="far">2&#8239;330&nbsp;km</p>', {"far": "2 330 km"}),
    ],
    "text without spaces": [
        ('<h1>春の海</h1><p class="by">作者：山田花</p>', {"title": "春の海", "author": "山田花"}),
        ('<h1>Зима</h1><p class="by">作者：Анна Лес</p>', {"title": "Зима", "author": "Анна Лес"}),
    ],
    "padding": [
        (table("Place Level", cells("\n Mill\n  Weir ", " 21\n")), {"place": "Mill Weir", "level": "21"}),
        (table("Level Place", cells("\t7 ", "Fen   Lock")), {"place": "Fen Lock", "level": "7"}),
    ],
    "a price in several spans": [
        ('<p class="amount"><i>$</i><b>48</b><sup>.95</sup></p>', {"price": "$48.95"}),
        ('<p class="amount"><i>$</i><b>9</b></p>', {"price": "$9"}),
    ],
    "cents with no point": [
        ('<p class="amount">$19<sup>97</sup></p>', {"price": "$19.97"}),
        ('<p class="amount">$1,204<sup>05</sup></p>', {"price": "$1,204.05"}),
    ],
    "cents with no point, after a label": [
        ("<p><b>Size:</b> M<br><b>Price:</b> $<i>4</i><sup>50</sup></p>", {"price": "$4.50"}),
        ("<p><b>Price:</b> $<i>12</i><sup>05</sup><br><b>Size:</b> S</p>", {"price": "$12.05"}),
    ],
    "rowspan": [
        (
            table("Day Class", '<td rowspan="2">Mon</td><td>Clay</td>', cells("Wool"), cells("Tue", "Ink")),
            {"classes": rows("day name", ("Mon", "Clay"), ("Mon", "Wool"), ("Tue", "Ink"))},
        ),
        (
            table("Day Class", cells("Wed", "Wax"), '<td rowspan="2">Fri</td><td>Tin</td>', cells("Oak")),
            {"classes": rows("day name", ("Wed", "Wax"), ("Fri", "Tin"), ("Fri", "Oak"))},
        ),
    ],
    "a row that changes its position": [
        (specs(Maker="Holt", Weight="6 kg"), {"maker": "Holt", "weight": "6 kg"}),
        (specs(Finish="Red", Code="A1", Maker="Vale"), {"maker": "Vale", "weight": None}),
    ],
    "parts of one text": [
        (
            '<p class="by">Case no. 48 filed on 3 May 2025 by Ida Moss</p>',
            {"no": "48", "on": "3 May 2025", "by": "Ida Moss"},
        ),
        ('<p class="by">Case no. 7 filed on 19 June 2025 by Tom</p>', {"no": "7", "on": "19 June 2025", "by": "Tom"}),
        (
            '<p class="by">Case no. 1093 filed on 1 July 2026 by Al Bey</p>',
            {"no": "1093", "on": "1 July 2026", "by": "Al Bey"},
        ),
    ],
    "a date before a short word and a name": [
        ('<p class="by">Filed on 3 May 2025 by Una Kerr</p>', {"on": "3 May 2025", "by": "Una Kerr"}),
        ('<p class="by">Filed on 19 November 2025 by Pat Rowe</p>', {"on": "19 November 2025", "by": "Pat Rowe"}),
        ('<p class="by">Filed on 1 July 2026 by Jo</p>', {"on": "1 July 2026", "by": "Jo"}),
    ],
    "two templates": [
        (
            '<article><h1>Weir mended</h1><i class="writer">Ann Lee</i></article>',
            {"title": "Weir mended", "by": "Ann Lee"},
        ),
        ('<div class="gallery"><h2>Regatta</h2><b class="who">Bo Ray</b></div>', {"title": "Regatta", "by": "Bo Ray"}),
        ('<div class="gallery"><h2>Snow</h2><b class="who">Cy Orr</b></div>', {"title": "Snow", "by": "Cy Orr"}),
    ],
    "a label and its value in one element": [
        (lines(Vendor="Holt", Colour="Red", Size="M"), {"vendor": "Holt", "colour": "Red"}),
        (lines(Vendor="Vale & Co", Size="L"), {"vendor": "Vale & Co", "colour": None}),
    ],
    "a label with nothing after it": [
        (lines(Vendor="Holt", Colour="Red"), {"vendor": "Holt"}),
        (lines(Vendor="", Colour="Blue"), {"vendor": None, "colour": "Blue"}),
    ],
    "a list after a label": [
        ("<h1>Film</h1><p>Genres: Crime, Drama</p><p>Cast: Ann Lee, Bo Ray</p>", {"genres": ["Crime", "Drama"]}),
        (
            "<h1>Show</h1><p>Cast: Cy Orr</p><p>Genres: War, Film noir, Epic</p>",
            {"genres": ["War", "Film noir", "Epic"]},
        ),
    ],
    "terms with several definitions": [
        (
            "<dl><dt>Bow</dt><dd>A knot</dd><dd>A ship's front</dd><dt>Keel</dt><dd>A spine</dd></dl>",
            {"terms": rows("term senses", ("Bow", ["A knot", "A ship's front"]), ("Keel", ["A spine"]))},
        ),
        (
            "<dl><dt>Aft</dt><dd>Behind</dd><dt>Port</dt><dd>Left</dd><dd>A harbour</dd></dl>",
            {"terms": rows("term senses", ("Aft", ["Behind"]), ("Port", ["Left", "A harbour"]))},
        ),
    ],
    "a record in two table rows": [
        (
            stories(("Tides", 4), ("Reefs", 19), ("Fog", 2)),
            {"news": rows("title points", ("Tides", "4"), ("Reefs", "19"))},
        ),
        (stories(("Gales", 31), ("Ice", 5)), {"news": rows("title points", ("Gales", "31"), ("Ice", "5"))}),
    ],
    "adverts between rows": [
        (
            cards(("Pan", "$6.00"), ("Wok", "$9.00"), ("Jug", "$1.00")),
            {"items": rows("name price", ("Pan", "$6.00"), ("Wok", "$9.00"))},
        ),
        (
            cards(("Pot", "$3.00")) + '<div class="advert"><h2>Sale!</h2></div>' + cards(("Lid", "$2.00")),
            {"items": rows("name price", ("Pot", "$3.00"), ("Lid", "$2.00"))},
        ),
    ],
    "an old price beside the new": [
        (
            '<h1>Vice</h1><p><span class="price old">$9.00</span> <span class="price">$7.00</span></p>',
            {"price": "$7.00"},
        ),
        ('<h1>Rasp</h1><p><span class="price">$4.00</span></p>', {"price": "$4.00"}),
        (
            '<h1>Saw</h1><p><span class="price old">$8.00</span> <span class="price">$6.00</span></p>',
            {"price": "$6.00"},
        ),
    ],
    "columns that change places": [
        (
            table("Ship Tons", cells("Gull", 40), cells("Tern", 55)),
            {"fleet": rows("ship tons", ("Gull", "40"), ("Tern", "55"))},
        ),
        (table("Port Tons Ship", cells("Hull", 9, "Auk")), {"fleet": rows("ship tons", ("Auk", "9"))}),
    ],
    "a heading over each group of rows": [
        (
            "<h2>Monday</h2><ul><li>Clay</li><li>Wool</li></ul><h2>Friday</h2><ul><li>Ink</li></ul>",
            {"classes": rows("day name", ("Monday", "Clay"), ("Monday", "Wool"), ("Friday", "Ink"))},
        ),
        (
            "<h2>Sunday</h2><ul><li>Wax</li></ul><h2>Tuesday</h2><ul><li>Tin</li><li>Oak</li></ul>",
            {"classes": rows("day name", ("Sunday", "Wax"), ("Tuesday", "Tin"), ("Tuesday", "Oak"))},
        ),
    ],
    "rows inside rows of their own kind": [
        (
            comment("Ann", "First.", comment("Bo", "A reply.")) + comment("Cy", "Last."),
            {"thread": rows("who says", ("Ann", "First."), ("Bo", "A reply."), ("Cy", "Last."))},
        ),
        (
            comment("Di", "Hello.", comment("Ed", "Hi.", comment("Flo", "Hey."))),
            {"thread": rows("who says", ("Di", "Hello."), ("Ed", "Hi."), ("Flo", "Hey."))},
        ),
    ],
    "rows in an application's state": [
        (next_data(("Pan", 3), ("Wok", 0), ("Jug", 8)), {"items": rows("title stock", ("Pan", "3"), ("Wok", "0"))}),
        (next_data(("Pot", 1), ("Lid", 12)), {"items": rows("title stock", ("Pot", "1"), ("Lid", "12"))}),
    ],
    "an object that a script assigns": [
        ("<h1>Pan</h1><script>var page = 1; window.state = {sku: 'P-1', n: 3};</script>", {"sku": "P-1"}),
        ("<h1>Pot</h1><script>window.state = {n: 4, sku: 'Q-22'};</script>", {"sku": "Q-22"}),
    ],
    "JSON in an attribute": [
        ("""<h1>Pan</h1><div class="buy" data-item='{"id":4,"sku":"P-1"}'></div>""", {"sku": "P-1"}),
        ("""<h1>Pot</h1><div class="buy" data-item='{"sku":"Q-22","id":5}'></div>""", {"sku": "Q-22"}),
    ],
    "a rating in a class name": [
        ('<h1>Pan</h1><p class="stars Three"></p>', {"rating": "Three"}),
        ('<h1>Pot</h1><p class="stars Five"></p>', {"rating": "Five"}),
    ],
    "a picture in a style": [
        (
            """<h1>Pan</h1><div class="hero" style="background-image:url('/i/pan.jpg')"></div>""",
            {"image": "/i/pan.jpg"},
        ),
        (
            """<h1>Pot</h1><div class="hero" style="background-image:url('/i/pot-2.png')"></div>""",
            {"image": "/i/pot-2.png"},
        ),
    ],
    "a number in a link": [
        ('<h1>Pan</h1><a class="buy" href="/cart?item=481&n=1">Buy</a>', {"id": "481"}),
        ('<h1>Pot</h1><a class="buy" href="/cart?item=77&n=2">Buy</a>', {"id": "77"}),
    ],
    "a closed tab": [
        ('<h1>Pan</h1><div class="tab" hidden><p class="care">Wash by hand</p></div>', {"care": "Wash by hand"}),
        ('<h1>Pot</h1><div class="tab" hidden><p class="care">Oil it</p></div>', {"care": "Oil it"}),
    ],
    "a hidden copy before the value": [
        ('<h1>Pan</h1><p class="stock">3 left</p>', {"stock": "3 left"}),
        (
            '<h1>Pot</h1><template><p class="stock">0 left</p></template><p class="stock">8 left</p>',
            {"stock": "8 left"},
        ),
    ],
    "a badge inside the title": [
        ('<h1>Iron Pan <span class="badge">New</span></h1>', {"title": "Iron Pan"}),
        ('<h1><span class="badge">Sale</span> Clay <em>Pot</em></h1>', {"title": "Clay Pot"}),
    ],
    "footnotes inside a value": [
        ('<p class="lead">It floats<sup class="note">[1]</sup> on water.</p>', {"lead": "It floats on water."}),
        (
            '<p class="lead">Sinks.<sup class="note">[2]</sup> Fast<sup class="note">[3]</sup>.</p>',
            {"lead": "Sinks. Fast."},
        ),
    ],
    "text after an icon": [
        (
            '<p><i class="icon-pin"></i> Ashby <i class="icon-clock"></i> 9 to 5</p>',
            {"town": "Ashby", "open": "9 to 5"},
        ),
        ('<p><i class="icon-clock"></i> 8 to 4</p>', {"town": None, "open": "8 to 4"}),
    ],
    "a list in more groups than the example had": [
        (
            "<h2>Parts</h2><ul><li>Leg</li><li>Top</li></ul><h2>Tools</h2><ul><li>Saw</li></ul>",
            {"parts": ["Leg", "Top"]},
        ),
        (
            "<h2>Parts</h2><h3>Lid</h3><ul><li>Hinge</li></ul><h3>Box</h3><ul><li>Side</li></ul><h2>Tools</h2><ul><li>Awl</li></ul>",
            {"parts": ["Hinge", "Side"]},
        ),
    ],
    "a unit that changes with the number": [
        ('<h1>Pan</h1><a class="replies">41 replies</a>', {"replies": "41"}),
        ('<h1>Pot</h1><a class="replies">1 reply</a>', {"replies": "1"}),
    ],
    "the chosen option of a form": [
        ("<h1>Pan</h1><select><option>Small</option><option selected>Large</option></select>", {"size": "Large"}),
        ("<h1>Pot</h1><select><option selected>Tiny</option><option>Huge</option></select>", {"size": "Tiny"}),
    ],
    "the last link of a trail": [
        ('<ol class="trail"><li>Shop</li><li>Home</li><li>Pans</li></ol>', {"section": "Pans"}),
        ('<ol class="trail"><li>Shop</li><li>Twine</li></ol>', {"section": "Twine"}),
        ('<ol class="trail"><li>Shop</li><li>Yard</li><li>Tools</li><li>Rakes</li></ol>', {"section": "Rakes"}),
    ],
    "the link to the next page": [
        ('<p class="pages"><a href="/l/1">Previous</a> <a href="/l/3">Next</a></p>', {"next": "/l/3"}),
        ('<p class="pages"><a href="/l/2">Next</a></p>', {"next": "/l/2"}),
    ],
    "several paragraphs as one value": [
        ('<div class="about"><p>Cast iron.</p><p>Heavy.</p></div>', {"about": "Cast iron. Heavy."}),
        ('<div class="about"><p>Clay.</p><ul><li>Red</li><li>Glazed</li></ul></div>', {"about": "Clay. Red Glazed"}),
    ],
    "one paragraph of a description that may have more": [
        ('<h1>Pan</h1><div class="description"><p>Cast iron.</p></div>', {"description": "Cast iron."}),
        ('<h1>Pot</h1><div class="description"><p>Clay.</p><p>Glazed.</p></div>', {"description": "Clay. Glazed."}),
    ],
    "header and total rows": [
        (
            '<table><tr class="head"><td>Item</td><td>Cost</td></tr><tr class="odd"><td>Pan</td><td>6</td></tr>'
            '<tr class="even"><td>Wok</td><td>9</td></tr><tr class="odd"><td>Jug</td><td>1</td></tr>'
            '<tr class="total"><td>Total</td><td>16</td></tr></table>',
            {"bill": rows("item cost", ("Pan", "6"), ("Wok", "9"), ("Jug", "1"))},
        ),
        (
            '<table><tr class="head"><td>Item</td><td>Cost</td></tr><tr class="odd"><td>Pot</td><td>3</td></tr>'
            '<tr class="even"><td>Lid</td><td>2</td></tr><tr class="total"><td>Total</td><td>5</td></tr></table>',
            {"bill": rows("item cost", ("Pot", "3"), ("Lid", "2"))},
        ),
    ],
    "a header row of plain cells": [
        (
            "<table>"
            + "".join(f"<tr>{cells(*row)}</tr>" for row in (("Item", "Cost"), ("Pan", 6), ("Wok", 9)))
            + "</table>",
            {"bill": rows("item cost", ("Pan", "6"), ("Wok", "9"))},
        ),
        (
            "<table>" + "".join(f"<tr>{cells(*row)}</tr>" for row in (("Item", "Cost"), ("Pot", 3))) + "</table>",
            {"bill": rows("item cost", ("Pot", "3"))},
        ),
    ],
    "an id that holds the page's number": [
        ('<div id="post-481"><p id="lead-481">Tides turn.</p><p>More.</p></div>', {"lead": "Tides turn."}),
        ('<div id="post-9"><p id="lead-9">Ice melts.</p><p>More.</p></div>', {"lead": "Ice melts."}),
    ],
    "a class that repeats the value": [
        ('<h1>Pan</h1><p class="state in-stock">In stock</p>', {"state": "In stock"}),
        ('<h1>Pot</h1><p class="state sold-out">Sold out</p>', {"state": "Sold out"}),
    ],
}


@pytest.mark.parametrize("name", CASES)
def test_fresh_page_gives_its_record(name):
    *examples, (body, record) = CASES[name]
    wrapper = learn(*examples, method="selector")
    assert not [notice for notice in wrapper.notices if notice.serious]
    wanted = {field.name: record[field.name] for field in wrapper.fields}
    assert wrapper.extract(page(body)) == wanted, wrapper.describe()


def test_an_absolute_example_teaches_resolving_against_the_base():
    def listing(base, link):
        return page(f'<ul class="files"><li><a href="{link}">Plan</a></li></ul>', f'<base href="{base}">')

    example = unweave.Example(listing("https://a.example/x/", "p.pdf"), {"url": "https://a.example/x/p.pdf"})
    wrapper = unweave.learn([example])
    assert wrapper.extract(listing("https://b.example/y/z/", "../q.pdf")) == {"url": "https://b.example/y/q.pdf"}

"""No rule holds its example's data, and what stays uncertain is named in the wrapper's doubts."""

import json
import random

import pytest
from click.testing import CliRunner
from made_up import DETAIL_STYLES, detail_site, goods
from shop import learn, page

import unweave
from unweave import Example
from unweave.cli import main
from unweave.wrapper.wrapper import loads


def line(text, heading="Lamp"):
    return f'<h1>{heading}</h1><p class="line">{text}</p>'


# The example's text and value, then another page's.
CUTS = {
    "a sign before a price": ("£49.00", "£", "£1,236.50", "£"),
    "a name before a date": (
        "Alder v. Larch 4/29/24 SC",
        "Alder v. Larch",
        "Route 66 v. Elm 11/3/25 SC",
        "Route 66 v. Elm",
    ),
    "a name after a date": ("08/10/2025 Alder v. Larch", "Alder v. Larch", "1/2/2026 Birch v. Elm", "Birch v. Elm"),
    "a name after a month": ("12 March Harbour Fair", "Harbour Fair", "3 July Regatta", "Regatta"),
    "a file's name": ("/2024/04/29/ab-354.pdf", "ab-354", "/2025/11/03/xyz-7.pdf", "xyz-7"),
    "a word after a price level": ("€€€€ · Modern", "Modern", "$$ · Street food", "Street food"),
    "a number after a plus": ("Today +1.25 points", "1.25", "Today -0.80 points", "-0.80"),
    "a number of five digits": ("Ref. 48213 · in stock", "48213", "Ref. 912 · sold out", "912"),
    "a count beside another": ("312 · 7 replies", "312", "1 204 · 19 replies", "1 204"),
}


@pytest.mark.parametrize("name", CUTS)
def test_a_cut_survives_other_data(name):
    text, value, other_text, other_value = CUTS[name]
    wrapper = learn((line(text), {"value": value}))
    assert wrapper.extract(page(line(other_text))) == {"value": other_value}, wrapper.describe()


def test_a_cut_does_not_go_by_the_words_of_the_heading():
    wrapper = learn((line("Walnut Stool | Pellam", "Walnut Stool"), {"maker": "Pellam"}))
    assert wrapper.extract(page(line("Oak Bench | Tern Works", "Oak Bench"))) == {"maker": "Tern Works"}


def test_a_discount_is_no_caption():
    body = "<h1>Lamp</h1><div><b>{}</b><span>{}</span></div><div><span>Free delivery</span></div>"
    wrapper = learn((body.format("-20%", "$8.00"), {"price": "$8.00"}))
    assert wrapper.extract(page(body.format("-35%", "$13.00"))) == {"price": "$13.00"}, wrapper.describe()


@pytest.mark.parametrize("style", DETAIL_STYLES)
def test_labelling_other_fields_leaves_a_rule_alone(style):
    site = detail_site(style, count=2)
    (first, record), (second, other) = site.truth
    for name in record:
        alone = unweave.learn([Example(first, {name: record[name]})], [second])
        rest = {key: value for key, value in other.items() if key != name}
        together = unweave.learn([Example(first, record), Example(second, rest)])
        assert next(field for field in together.fields if field.name == name).rules == alone.fields[0].rules


OFFER = '<h1>Lamp</h1><div class="buy"><span id="box-price">{}</span></div>'
DECLARED = '<meta property="product:price:amount" content="{}">'


def test_another_place_stands_in_where_the_first_is_missing():
    wrapper = unweave.learn(
        [Example(page(OFFER.format("$8.50"), DECLARED.format("8.50")), {"name": "Lamp", "price": 8.5})]
    )
    assert wrapper.extract(page("<h1>Desk</h1><p>In the sale</p>", DECLARED.format("41.00")))["price"] == 41
    assert wrapper.extract(page("<h1>Desk</h1><p>Sold out</p>"))["price"] is None


def test_a_place_that_differs_on_another_page_does_not_stand_in():
    example = Example(page(OFFER.format("$8.50"), DECLARED.format("8.50")), {"name": "Lamp", "price": 8.5})
    wrapper = unweave.learn([example], [page(OFFER.format("$6.00"), DECLARED.format("9.00"))])
    assert len(wrapper.fields[1].rules) == 1


def test_a_clear_rule_is_not_doubted_and_one_page_is_called_thin_once():
    wrapper = learn(('<h1>Lamp</h1><p class="maker">Tern</p>', {"title": "Lamp", "maker": "Tern"}))
    assert wrapper.doubts == {}
    assert [(notice.field, notice.text[:25]) for notice in wrapper.notices] == [("", "One page is thin evidence")]


def votes(*pairs):
    row = '<li class="post"><a href="/p">Post {}</a> <b class="up">{}</b> <b class="down">{}</b></li>'
    return "<ul>" + "".join(row.format(chr(65 + at), *pair) for at, pair in enumerate(pairs)) + "</ul>"


def steps(*items):
    return (
        '<h1>Loaf</h1><div class="method">'
        + "".join(item if "<" in item else f'<p class="step">{item}</p>' for item in items)
        + "</div>"
    )


# An example, the unlabelled pages, and the one doubt with some of its words.
DOUBTS = {
    "two places that differ in other rows": (
        (
            votes((14, 14), (27, 27), (31, 8)),
            {"posts": [{"title": "Post A", "score": "14"}, {"title": "Post B", "score": "27"}]},
        ),
        [],
        ("posts.score", 'gives "8"'),
    ),
    "a position": (
        (
            "<h1>Lamp</h1><div><p>Brass</p><p>Tall</p><p>Tern</p><p>New</p><p>Boxed</p><p>Rare</p></div>",
            {"maker": "Tern"},
        ),
        [],
        ("maker", "position"),
    ),
    "an empty field": (
        ('<h1>Lamp</h1><p class="maker">Tern</p>', {"title": "Lamp", "maker": "Tern"}),
        ["<h1>Desk</h1><div>Pellam</div>"],
        ("maker", 'empty on 1 of 1 other pages, as on the page "Desk"'),
    ),
    "a line with more parts": (
        (line("Cook - Ritz - York"), {"title": "Lamp", "job": "Cook"}),
        [line("Baker - Nights - Crumb - Ayr", "Desk")],
        ("job", "more or fewer parts"),
    ),
    "values of another kind": (
        ('<h1>Lamp</h1><p class="weight">1250</p>', {"title": "Lamp", "weight": "1250"}),
        ['<h1>Desk</h1><p class="weight">Ask in store</p>'],
        ("weight", '"Ask in store"'),
    ),
    "headings among a list's items": (
        (steps("Mix well", "Knead it", "Bake it"), {"steps": ["Mix well", "Knead it", "Bake it"]}),
        [steps("Whisk eggs", "<h4>For the glaze</h4>", "Melt sugar")],
        ("steps", '"For the glaze"'),
    ),
}


@pytest.mark.parametrize("name", DOUBTS)
def test_a_doubt_names_its_field_its_reason_and_the_example_to_give(name):
    example, others, (field, words) = DOUBTS[name]
    wrapper = learn(example, pages=list(map(page, others)))
    assert list(wrapper.doubts) == [field]
    assert words in wrapper.doubts[field] and "Label" in wrapper.doubts[field]
    assert loads(wrapper.dumps()).doubts == wrapper.doubts


def test_learn_shows_fill_rates_and_show_repeats_the_doubts(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.html").write_text(page(votes((14, 14), (27, 27), (31, 8), ("", ""))).source)
    (tmp_path / "examples.jsonl").write_text(
        json.dumps({"_page": "a.html"} | DOUBTS["two places that differ in other rows"][0][1])
    )
    learned = CliRunner().invoke(main, ["learn", "--examples", "examples.jsonl", "-o", "site.json"]).output
    doubt = unweave.load("site.json").doubts["posts.score"]
    assert "posts.score  3 of 4 rows" in learned and doubt in learned
    assert doubt in CliRunner().invoke(main, ["show", "site.json"]).output


HIDING = "<style>.gone, .unused { display: none } @media print { .price { display: none } }</style>"


def test_text_that_the_style_hides_is_not_chosen():
    body = '<h1>Lamp</h1><p class="price gone">{}</p><p class="price">{}</p>'
    plain = learn(('<h1>Lamp</h1><p class="price">$8.00</p>', {"price": "$8.00"}))
    assert plain.extract(page(body.format("$0.00", "$13.50"), HIDING).markup) == {"price": "$13.50"}
    long_sheet = HIDING.replace("</style>", ".filler { color: red }" * 400 + "</style>")
    assert plain.extract(page(body.format("$0.00", "$13.50"), long_sheet).markup) == {"price": "$13.50"}
    stale = '<h1>Lamp</h1><p class="price gone">{}</p><div><b>{}</b></div>'
    wrapper = unweave.learn([Example(page(stale.format("$8.00", "$8.00"), HIDING), {"price": "$8.00"})])
    assert wrapper.extract(page(stale.format("$9.00", "$7.00"), HIDING)) == {"price": "$7.00"}


def test_a_class_that_another_rule_shows_again_hides_nothing():
    style = "<style>.tab { display: none } .tab.open { display: block }</style>"
    wrapper = learn(('<p class="note">Brass</p>', {"note": "Brass"}))
    assert wrapper.extract(page('<p class="note tab open">Oak</p><p class="note">Ash</p>', style)) == {"note": "Oak"}


def test_a_cookie_banners_heading_is_not_the_title():
    wrapper = learn(("<h1>Lamp</h1>", {"title": "Lamp"}))
    banner = '<div class="cookie-notice"><h1>Your privacy</h1></div>'
    assert wrapper.extract(page(f"{banner}<h1>Desk</h1>").markup) == {"title": "Desk"}


def test_a_header_is_not_taken_for_its_plural():
    table = "<table><tr><th>Player</th><th>G</th><th>GS</th></tr><tr><td>{}</td><td>{}</td><td>{}</td></tr></table>"
    wrapper = learn((table.format("Ann", 82, 82), {"rows": [{"name": "Ann", "g": "82", "gs": "82"}]}))
    assert wrapper.extract(page(table.format("Ed", 70, 11))) == {"rows": [{"name": "Ed", "g": "70", "gs": "11"}]}


def test_a_caption_is_not_taken_for_a_plural_that_names_something_else():
    count = "<dt>Reviews</dt><dd>12</dd>"
    wrapper = learn(
        (f"<h1>A</h1><dl><dt>Review</dt><dd>Great fun</dd>{count}</dl>", {"title": "A", "review": "Great fun"})
    )
    assert wrapper.extract(page(f"<h1>B</h1><dl>{count}</dl>")) == {"title": "B", "review": None}


def test_two_cells_are_not_one_number():
    with pytest.raises(unweave.LearningError, match='"12" is not on the page'):
        learn(("<table><tr><td>1</td><td>2</td></tr></table>", {"count": "12"}))


def test_a_misspelt_complete_list_is_refused():
    with pytest.raises(unweave.InputError, match=r"_complete names 'itmes'.*Choose from items"):
        learn(("<ul><li>aa</li><li>bb</li></ul>", {"items": ["aa"], "_complete": ["itmes"]}))


HOLDERS = (
    '<p class="{name}">{}</p>',
    "<div><span>{}</span></div>",
    "<dl><dt>{Name}</dt><dd>{}</dd></dl>",
    "<p><b>{Name}:</b> {}</p>",
    '<span class="x{number}">{}</span><br>',
)
SETTINGS = (
    "{value}",
    "{value}",
    "{Name}: {value}",
    "{value} ({count} reviews)",
    "{day} {value}",
    "{value} | {title}",
    "{level} · {value}",
    "{count}% off: {value}",
    "{value} {day}",
    "{title} - {value}",
)


def random_site(seed):
    """Each field stands in a random holder, among random data of the page's own."""
    chooser = random.Random(seed)
    names = chooser.sample(["maker", "price", "added", "code"], 4)
    parts = [(name, chooser.choice(HOLDERS), chooser.choice(SETTINGS)) for name in names]
    for number in chooser.sample(range(700), 7):
        record = {name: value for name, value in goods(number).items() if name != "tags"}
        data = {
            "count": chooser.choice((3, 17, 250)),
            "day": f"{chooser.randrange(1, 13)}/{chooser.randrange(1, 29)}/{chooser.randrange(2001, 2027)}",
            "level": "€" * chooser.randrange(1, 5),
            "title": record["title"],
        }
        body = "".join(
            holder.format(
                setting.format(value=record[name].replace("&", "&amp;"), Name=name.title(), **data),
                name=name,
                Name=name.title(),
                number=at,
            )
            for at, (name, holder, setting) in enumerate(parts)
        )
        yield page(f"<h1>{record['title']}</h1>{body}"), record


@pytest.mark.parametrize("seed", range(60))
def test_from_one_page_every_other_page_is_right_or_its_field_is_doubted(seed):
    example, *others = random_site(seed)
    wrapper = unweave.learn([Example(*example)])
    for other, record in others:
        found = wrapper.extract(other)
        wrong = {name for name in record if found[name] != record[name]}
        assert wrong <= wrapper.doubts.keys(), (found, record, wrapper.describe())
    assert len(wrapper.doubts) < len(wrapper.fields)


def test_a_passage_that_was_copied_from_inside_a_word_means_the_whole_word():
    text = "There are many ways to polish brass, and most of them take all day."
    wrapper = learn((line(text), {"text": text[1:]}))
    assert wrapper.extract(page(line("Oil it once a year."))) == {"text": "Oil it once a year."}


def test_two_columns_with_the_same_examples_come_from_different_places():
    def results(*links):
        return "".join(f'<div class="hit"><a href="{link}">Go</a><cite>{shown}</cite></div>' for link, shown in links)

    links = ["https://a.example/x", "https://b.example/y"]
    wrapper = learn((results(*zip(links, links)), {"rows": [{"url": link, "shown": link} for link in links]}))
    fresh = page(results(("https://c.example/long/path", "c.example › path")))
    assert wrapper.extract(fresh) == {"rows": [{"url": "https://c.example/long/path", "shown": "c.example › path"}]}


@pytest.mark.parametrize("method", ["delimiters", "yebra"])
@pytest.mark.parametrize("name", CUTS)
def test_the_other_methods_are_right_or_say_so(name, method):
    text, value, other_text, other_value = CUTS[name]
    try:
        wrapper = learn((line(text), {"value": value}), method=method)
    except unweave.LearningError:
        return
    assert wrapper.extract(page(line(other_text))) == {"value": other_value} or wrapper.doubts, wrapper.describe()


@pytest.mark.parametrize(
    "sale", ["<s>$40.00</s> $29.50", '<del><b class="amount">$40.00</b></del> <b class="amount">$29.50</b>']
)
def test_a_struck_out_price_is_not_the_price(sale):
    plain = '<b class="amount">$9.99</b>' if "amount" in sale else "$9.99"
    wrapper = learn((f'<p class="price">{plain}</p>', {"price": 9.99}))
    assert wrapper.extract(page(f'<p class="price">{sale}</p>')) == {"price": 29.5}


@pytest.mark.parametrize("part", ["{} {} · ", "<li><b>{}</b> {}</li>"])
def test_a_number_goes_by_the_word_after_it(part):
    def facts(*pairs):
        return '<h1>Flat</h1><ul class="facts">' + "".join(part.format(*pair) for pair in pairs) + "</ul>"

    wrapper = learn((facts((3, "beds"), (2, "baths"), (4, "cars")), {"name": "Flat", "beds": "3", "baths": "2"}))
    found = wrapper.extract(page(facts((1, "bath"), (5, "cars"))), force=True)
    assert found == {"name": "Flat", "beds": None, "baths": "1"} or {"beds", "baths"} <= wrapper.doubts.keys()


def test_a_price_of_zero_in_a_shops_data_is_none():
    def product(name, price):
        data = json.dumps({"@type": "Product", "name": name, "offers": {"price": price}})
        return page(f'<h1>{name}</h1><script type="application/ld+json">{data}</script>')

    wrapper = unweave.learn([Example(product("Lamp", "8.50"), {"name": "Lamp", "price": 8.5})])
    assert [wrapper.extract(product("Desk", price))["price"] for price in ("0.00", "0.05")] == [None, 0.05]

"""Parsing only windows of a page never changes a record."""

import random

import pytest
from shop import page

import unweave

STYLE = f"<style>.off {{ display: none }} {'p { margin: 0 } ' * 2000}</style>"
PARTS = [
    '<h1 class="name">Pan</h1>',
    '<p class="facts"><b>Maker:</b> Holt<br><b>Size:</b> M</p>',
    '<ul class="uses"><li>Fry</li><li>Sear</li></ul>',
    '<div class="offer"><i>Web</i> <span class="cost">$4</span></div><div class="offer"><i>Shop</i> '
    '<span class="cost">$5</span></div>',
    '<a class="manual" href="/pan.pdf">Manual</a>',
    '<section class="reviews"><h2>Reviews</h2></section>',
    '<section class="similar">' + "<p>Another thing that you may like.</p>" * 60 + "</section>",
]
RECORD = {
    "name": "Pan",
    "maker": "Holt",
    "uses": ["Fry", "Sear"],
    "offers": [{"where": "Web", "cost": "$4"}, {"where": "Shop", "cost": "$5"}],
    "manual": "https://quay.example/pan.pdf",
}
AROUND = [
    *("<!--{}-->", "<script>{}</script>", "<textarea>{}</textarea>", "<template>{}</template>", "<div hidden>{}</div>"),
    *("<table>{}</table>", "<table><tr><td>{}</td></tr></table>", "<svg>{}</svg>", "<select>{}</select>", "<b>{}</b>"),
    *("<p title='{}'>", "<noscript>{}</noscript>", "<a>{}", '<ul class="uses">{}</ul>', '<div class="offer">{}</div>'),
    *('<div class="off"><p>Old</p>{}</div>', '<div id="Cookie-bar"><p>Hi</p>{}</div>', "<dialog><p>Hi</p>{}</dialog>"),
    *("<del><i>Was</i>{}</del>", "<SCRIPT>{}</SCRIPT>", '<DIV STYLE="Display:None">{}</DIV>', "<xmp>{}</xmp>"),
    *("<div hidden><!-- </div> -->{}</div>", '<div hidden><p title="</div>">x</p>{}</div>', "<title>{}</title>"),
    *("<noscript><section></noscript>{}", "<span hidden><div></span>{}", "<div hidden><table><td></div>{}"),
    *("<p>{}</p>", "<ul><li>{}</li></ul>", "<span\nhidden>{}</span>", '<div class="a hidden">{}</div>', "<div {}"),
]
STRAYS = [
    *("</div>", "</ul>", "</b>", "</a>", "</main>", "</body>", "<table>", "</table>", "<b>", "<!--", "-->", "<script>"),
    *(
        "<li>Boil</li>",
        "<body hidden>",
        '<base href="https://far.example/">',
        "<b>Maker:</b> Vale",
        STYLE,
        "<frameset>",
        "<plaintext>",
        "<p>",
        "</p>",
        "<p><small></p>",
    ),
]


def build(parts):
    return page("".join(parts), STYLE + '<link rel="canonical" href="https://quay.example/pan">').markup


def other(part):
    for old, new in ("Pan", "Pot"), ("Holt", "Vale"), ("Fry", "Stew"), ("$4", "$9"), ("pan.", "pot."):
        part = part.replace(old, new)
    return part


def disturbed(chooser):
    parts = list(PARTS)
    for _ in range(chooser.randint(1, 4)):
        at, to, change = chooser.randrange(len(parts)), chooser.randrange(len(parts) + 1), chooser.randrange(6)
        if change == 0:
            parts.insert(to, parts.pop(at))
        elif change == 1:
            parts.insert(to, other(parts[at]))
        elif change == 2:
            parts[at] = chooser.choice(AROUND).format(parts[at])
        elif change == 3:
            parts.insert(to, chooser.choice(AROUND).format(other(parts[at])))
        elif change == 4:
            parts.insert(to, chooser.choice(STRAYS))
        else:
            parts[at] = parts[at][: chooser.choice([0, parts[at].rfind("<")])]
    return build(parts)


WRAPPER = unweave.learn([unweave.Example(build(PARTS), RECORD)])


def test_an_ordinary_page_is_not_parsed_whole():
    fresh = unweave.Page(build(PARTS))
    assert WRAPPER.extract(fresh) == RECORD
    assert not fresh.is_parsed


# Each field by itself too, since one field's doubt has the page parsed whole for all.
ALONE = [unweave.Wrapper([field], WRAPPER.templates) for field in WRAPPER.fields]


def test_moved_repeated_and_hidden_landmarks_give_the_whole_pages_record():
    chooser, short = random.Random(0), 0
    for _ in range(3000):
        markup = disturbed(chooser)
        whole = WRAPPER.read(markup, force=True).record
        for wrapper in (WRAPPER, *ALONE):
            skimmed = unweave.Page(markup)
            assert wrapper.extract(skimmed, force=True).items() <= whole.items(), markup.replace(STYLE, "")
            short += not skimmed.is_parsed
    assert 6000 < short < 16000  # both ways were taken often


def test_markup_in_an_attribute_does_not_hide_a_late_item():
    def tagged(tags, late=""):
        spans = "".join(f'<span class="keyword">{tag}</span>' for tag in tags)
        rest = (
            f'<div class="related">{"<p>Filler</p>" * 30}{late}</div><footer class="end">{"<p>More</p>" * 60}</footer>'
        )
        return f'<title>Shop</title>{STYLE}<main><div class="tags">{spans}</div></main>{rest}'

    wrapper = unweave.learn(
        [unweave.Example(tagged(tags), {"tags": tags}) for tags in (["red", "big"], ["old", "tall"])]
    )
    assert wrapper.templates[0].windows
    late = '<span title="<b>new</b>" class="keyword">late</span>'
    assert wrapper.extract(tagged(["one"], late)) == {"tags": ["one", "late"]}


@pytest.mark.parametrize(
    "trap",
    [
        "<!-- " * 20_000 + other(PARTS[0]) + "-->",
        "<script>" * 20_000 + other(PARTS[0]) + "</script>",
        "<div hidden>" * 400 + "<div></div>" * 20_000 + "</div>" * 400,
        "<script>" + "<div hidden>" * 20_000 + "</script>",
        "<p>" + "Maker " * 20_000 + "</p>",
    ],
    ids=["comments", "scripts", "hidden", "hidden in a script", "captions"],
)
def test_markup_that_would_take_long_to_search_is_parsed_whole(trap):
    trapped = unweave.Page(build([trap, *PARTS]))
    assert WRAPPER.extract(trapped) == RECORD
    assert trapped.is_parsed

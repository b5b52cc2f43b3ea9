"""Made-up sites in many styles of markup, filled with seeded random goods."""

import json
import random
from dataclasses import dataclass
from datetime import date

from unweave import Page

_QUALITIES = ["Amber", "Brisk", "Coastal", "Dusky", "Early", "Folded", "Gilt", "Hollow", "Iron", "Jade", "Keen"]
_THINGS = ["Kettle", "Lantern", "Satchel", "Compass", "Blanket", "Easel", "Trowel", "Whistle", "Hammock", "Ladle"]
_SIZES = ["", " Mini", " Set", " for Travel", " with Stand", " Classic", " Pro"]
_MAKERS = ["Orrin Works", "Pellam", "Quay & Daughters", "Rook Supply", "Sable House", "Tern", "Umber Mill", "Vetch"]
_TAGS = ["outdoor", "kitchen", "gift idea", "handmade", "recycled", "compact", "vintage", "washable"]


def goods(number):
    """One record. Numbers below 770 have different titles."""
    chooser = random.Random(number)
    day = date(chooser.randrange(2009, 2026), chooser.randrange(1, 13), chooser.randrange(1, 29))
    return {
        "title": f"{_QUALITIES[number % 11]} {_THINGS[number % 10]}{_SIZES[number % 7]}",
        "maker": chooser.choice(_MAKERS),
        "price": f"${chooser.randrange(3, 400)}.{chooser.randrange(100):02}",
        "added": f"{day:%B} {day.day}, {day.year}",
        "code": f"{chooser.choice('ABKX')}{chooser.choice('LMRT')}-{chooser.randrange(1000, 99999)}",
        "tags": chooser.sample(_TAGS, chooser.randrange(2, 5)),
    }


_SECTIONS = ("Home", "New in", "Offers", "Brands", "Help")
_LINKS = "".join(f'<li><a href="/{name.split()[0].lower()}-section">{name}</a></li>' for name in _SECTIONS)
_FRAMES = (
    '<header class="masthead"><nav><ul>' + _LINKS + '</ul></nav></header><main>{body}</main><aside class="also"><h3>'
    "Also seen</h3><ul>{others}</ul></aside><footer>Wharf Goods, open since 1998</footer>",
    '<div id="top"><ul class="menu">' + _LINKS + '</ul></div><div id="page"><div id="side"><b>Popular</b><ul>{others}'
    '</ul></div><div id="content">{body}</div></div><div id="bottom">Delivery from $4.50</div>',
    '<table width="100%"><tr><td width="20%"><ul>' + _LINKS + "</ul><ul>{others}</ul></td><td>{body}</td></tr></table>"
    "<center><font size=1>Wharf Goods</font></center>",
)

# Each detail style is a page's markup, and that of one of its tags.
DETAIL_STYLES = {
    "classes": (
        '<div class="product"><h1 class="name">{title}</h1><p class="brand">{maker}</p><span class="cost">{price}'
        '</span> <span class="since">{added}</span> <span class="sku">{code}</span><ul class="labels">{tags}</ul>'
        "</div>",
        "<li>{}</li>",
    ),
    "definitions": (
        "<h1>{title}</h1><dl><dt>Maker</dt><dd>{maker}</dd>{extra_dl}<dt>Price</dt><dd>{price}</dd><dt>Added</dt>"
        "<dd>{added}</dd><dt>Code</dt><dd>{code}</dd><dt>Tags</dt>{tags}</dl>",
        "<dd>{}</dd>",
    ),
    "sheet": (
        '<h2 class="head">{title}</h2><table class="spec"><tr><th>Maker</th><td>{maker}</td></tr>{extra_tr}<tr><th>'
        "Price</th><td>{price}</td></tr><tr><th>Added</th><td>{added}</td></tr><tr><th>Code</th><td>{code}</td></tr>"
        "<tr><th>Tags</th><td>{tags}</td></tr></table>",
        '<a href="/tag/x">{}</a> ',
    ),
    "bold captions": (
        "<h1>{title}</h1><p><b>Maker:</b> {maker}<br>{extra_br}<b>Price:</b> {price}<br><b>Added:</b> {added}<br>"
        "<b>Code:</b> {code}<br><b>Tags:</b> {tag_line}</p>",
        "",
    ),
    "microdata": (
        '<div itemscope itemtype="https://schema.org/Product"><h1 itemprop="name">{title}</h1><div>by <span '
        'itemprop="brand">{maker}</span></div><div><span itemprop="price">{price}</span></div><div><time itemprop='
        '"releaseDate">{added}</time></div><div><span itemprop="sku">{code}</span></div><div>{tags}</div></div>',
        '<span itemprop="keywords">{}</span> ',
    ),
    "hashed classes": (
        '<script type="application/ld+json">{linked}</script><div class="Item_box__a8Kq2"><h1 class="css-1x9fk2a">'
        '{title}</h1><div class="Item_maker__Zp31c">{maker}</div><div class="Item_price__9dLw0">{price}</div><div '
        'class="Item_date__kk27B">{added}</div><div class="Item_code__0PqR7">{code}</div><div>{tags}</div></div>',
        '<span class="Item_tag__u7Yt1">{}</span>',
    ),
    "utility classes": (
        '<div class="flex gap-4"><h1 class="text-2xl font-bold">{title}</h1><div class="mt-2 text-sm">{maker}</div>'
        '<div class="text-xl text-red-600">{price}</div><div class="mt-1"><span class="font-bold">Added</span> <span>'
        '{added}</span></div><div class="mt-1"><span class="font-bold">Code</span> <span>{code}</span></div><div '
        'class="flex">{tags}</div></div>',
        '<span class="px-2 rounded">{}</span>',
    ),
    "fonts": (
        '<font size="5"><b>{title}</b></font><br><i>{maker}</i><hr><font color="red">{price}</font><br>Added: {added}'
        "<br>Code: <tt>{code}</tt><p>Tags:<ul>{tags}</ul>",
        "<li>{}",
    ),
    "sentences": (
        '<h1>{title}</h1><p class="byline">Made by {maker} | {added}</p><p class="offer">Now {price} with free '
        'returns</p><p class="small">Item no. {code}</p><p class="filed">Filed under: {tag_line}</p>',
        "",
    ),
    "wide colons": (
        '<h1>{title}</h1><ul class="info"><li>メーカー：{maker}</li>{extra_li}<li>価格：{price}</li>'
        '<li>発売日：{added}</li><li>品番：{code}</li></ul><div class="keywords">{tags}</div>',
        '<a href="/k/x">{}</a>',
    ),
    "headings": (
        "<h1>{title}</h1><h3>Maker</h3><p>{maker}</p><h3>Price</h3><p>{price}</p><h3>Added</h3><p>{added}</p>"
        "<h3>Code</h3><p>{code}</p><h3>Tags</h3><ul>{tags}</ul>",
        "<li>{}</li>",
    ),
    "test hooks": (
        '<section><h1 data-testid="heading">{title}</h1><a data-testid="vendor" href="/m/x">{maker}</a><div><s>$999.00'
        '</s><div data-testid="amount">{price}</div></div><div data-testid="date">{added}</div><div data-testid="ref">'
        "{code}</div><div>{tags}</div></section>",
        '<button data-testid="chip">{}</button>',
    ),
    "columns": (
        "<h1>{title}</h1><table><thead><tr><th>Code</th><th>Maker</th><th>Added</th><th>Price</th></tr></thead><tbody>"
        "<tr><td>{code}</td><td>{maker}</td><td>{added}</td><td>{price}</td></tr></tbody></table>"
        '<p class="t">{tags}</p>',
        "<em>{}</em> ",
    ),
    "pairs of boxes": (
        '<h1>{title}</h1><div class="facts"><div class="fact"><div>Maker</div><div>{maker}</div></div>'
        '<div class="fact"><div>Price</div><div>{price}</div></div><div class="fact"><div>Added</div><div>{added}'
        '</div></div><div class="fact"><div>Code</div><div>{code}</div></div></div>'
        '<div class="chips">{tags}</div>',
        "<span>{}</span>",
    ),
}

_HEAD = "<tr><{0}>Item</{0}><{0}>Maker</{0}><{0}>Price</{0}><{0}>Added</{0}></tr>"
_CELLS = '<tr><td><a href="/p/{n}">{title}</a></td><td>{maker}</td><td>{price}</td><td>{added}</td></tr>'
_CARD = (
    '<div class="card"><h3><a href="/p/{n}">{title}</a></h3><span class="by">{maker}</span> <span class="amount">'
    '{price}</span> <span class="when">{added}</span></div>'
)
# Each list style is the markup around the rows, that of one row, and what follows every third row.
LIST_STYLES = {
    "cards": ('<div class="results">{}</div>', _CARD, ""),
    "cards with adverts": ('<div class="results">{}</div>', _CARD, '<div class="promo"><p>Join and save</p></div>'),
    "grid": ('<div class="shelf"><div class="line">{}</div></div>', _CARD, '</div><div class="line">'),
    "table": ('<table class="data">' + _HEAD.format("th") + "{}</table>", _CELLS, ""),
    "plain header": ("<table border=1>" + _HEAD.format("td") + "{}</table>", _CELLS, ""),
    "spacer rows": ("<table>" + _HEAD.format("th") + "{}</table>", _CELLS, '<tr><td colspan="4"><hr></td></tr>'),
    "two lines a row": (
        "<table>{}</table>",
        '<tr class="top"><td colspan="3"><a href="/p/{n}">{title}</a></td></tr><tr class="sub"><td>{maker}</td><td>'
        "{price}</td><td>{added}</td></tr>",
        "",
    ),
    "terms": (
        "<dl>{}</dl>",
        '<dt><a href="/p/{n}">{title}</a></dt><dd><i>{maker}</i>, <b>{price}</b> <small>{added}</small></dd>',
        "",
    ),
    "ruled": ("<div>{}</div>", '<a href="/p/{n}">{title}</a><br><i>{maker}</i><br><b>{price}</b><br>{added}<hr>', ""),
    "lines": ("<p>{}</p>", '<a href="/p/{n}">{title}</a> <i>{maker}</i> <b>{price}</b> <u>{added}</u><br>', ""),
    "headed runs": (
        '<div class="news">{}</div>',
        '<h4>{title}</h4><p class="who">{maker}</p><p class="much">{price}</p><p class="day">{added}</p>',
        "",
    ),
    "separators": (
        '<ol class="hits">{}</ol>',
        '<li><a href="/p/{n}">{title}</a><div class="meta">{maker} · {price} · {added}</div></li>',
        "",
    ),
    "captions": (
        "<ul>{}</ul>",
        "<li><strong>{title}</strong><br>Maker: {maker}<br>Price: {price}<br>Added: {added}</li>",
        "",
    ),
    "aria": (
        '<div role="table">{}</div>',
        '<div role="row"><div role="cell">{title}</div><div role="cell">{maker}</div><div role="cell">{price}</div>'
        '<div role="cell">{added}</div></div>',
        "",
    ),
    "hashed cards": (
        '<div class="css-9xk21a">{}</div>',
        '<article class="Hit_root__b71Qz"><h2 class="Hit_name__0aK3x">{title}</h2><div class="Hit_by__Lq82m">{maker}'
        '</div><div class="Hit_cost__w3Zr9">{price}</div><div class="Hit_day__7uTn4">{added}</div></article>',
        "",
    ),
    "groups": ('<section><h2>More</h2><div class="results">{}</div></section>', _CARD, "</div><h2>More</h2><div>"),
}
COLUMNS = ("title", "maker", "price", "added")


@dataclass
class Site:
    style: str
    pages: list[Page]
    records: list[dict]

    @property
    def truth(self):
        return list(zip(self.pages, self.records))


def _page(frame, title, body, number):
    near = (goods(700 + (number * 3 + step) % 60) for step in range(3))
    others = "".join(f'<li><a href="/p/x">{one["title"]}</a> <span>{one["price"]}</span></li>' for one in near)
    inside = _FRAMES[frame % len(_FRAMES)].format(body=body, others=others)
    markup = f"<!doctype html><meta charset=utf-8><title>{title} | Wharf Goods</title>{inside}"
    return Page(markup, f"https://wharf.example/p/{number}")


def _escaped(record):
    return {name: value.replace("&", "&amp;") for name, value in record.items() if isinstance(value, str)}


def detail_site(style, count=14, first=0):
    """Pages about one thing each. Every third has a further fact among the wanted ones."""
    markup, tag = DETAIL_STYLES[style]
    pages, records = [], [goods(number) for number in range(first, first + count)]
    for number, record in enumerate(records, first):
        extras = {
            "extra_dl": "<dt>Finish</dt><dd>Matt</dd>",
            "extra_tr": "<tr><th>Finish</th><td>Matt</td></tr>",
            "extra_br": "<b>Finish:</b> Matt<br>",
            "extra_li": "<li>仕上げ：Matt</li>",
        }
        body = markup.format(
            **_escaped(record),
            **{name: text * (number % 3 == 2) for name, text in extras.items()},
            tags="".join(map(tag.format, record["tags"])),
            tag_line=", ".join(record["tags"]),
            linked=json.dumps({"@type": "Product", "name": record["title"], "sku": record["code"]}),
        )
        pages.append(_page(list(DETAIL_STYLES).index(style), record["title"], body, number))
    return Site(style, pages, records)


def list_site(style, count=3, first=0):
    """Result pages of eight rows or more."""
    around, row, between = LIST_STYLES[style]
    pages, records = [], []
    for page in range(count):
        numbers = range(first + 20 * page, first + 20 * page + 8 + page)
        rows = [{name: goods(number)[name] for name in COLUMNS} for number in numbers]
        body = "".join(
            row.format(**_escaped(cells), n=number) + between * (at % 3 == 2)
            for at, (number, cells) in enumerate(zip(numbers, rows))
        )
        pages.append(_page(list(LIST_STYLES).index(style), "Results", f"<h1>Results</h1>{around.format(body)}", page))
        records.append({"rows": rows})
    return Site(style, pages, records)

"""Small result pages for the tests of discovery."""

import unweave

BOOKS = [
    ("The Salt Road", "Ada Finch", "$7.50", "March 11, 2018"),
    ("Winter Harbour", "Tomas Reyes", "$12.00", "June 5, 2010"),
    ("A Map of Small Rivers", "Ines Okafor", "$5.99", "October 23, 2015"),
    ("Lanterns", "Piet Larsen", "$6.25", "January 28, 2013"),
    ("The Ninth Orchard", "Mara Quill", "$11.40", "November 14, 2021"),
    ("Glass and Thunder", "Noor Haddad", "$4.80", "April 2, 2009"),
]
OTHER_BOOKS = [
    ("Copper Sky", "Lev Marin", "$9.10", "May 1, 2001"),
    ("The Quiet Ferry", "Sana Ito", "$3.30", "July 9, 2019"),
    ("Ash Before Rain", "Owen Pike", "$8.45", "August 30, 2007"),
]
TITLES, AUTHORS, PRICES, DATES = map(list, zip(*BOOKS))
SECTIONS = ("home", "new", "offers", "gifts", "help", "shops")
MENU = "".join(f'<li><a href="/{word}">{word.title()}</a></li>' for word in SECTIONS)


def page(content, title="Shop", url=None):
    markup = (
        f'<!doctype html><title>{title}</title><nav class="site-menu"><ul>{MENU}</ul></nav>'
        f'<main class="site-content">{content}</main><footer class="colophon">A made-up shop</footer>'
    )
    return unweave.Page(markup, url)


def each(template, books=BOOKS):
    """The template once for each book, with its title, author, price, date and number."""
    return "".join(template.format(t=t, a=a, p=p, d=d, n=n) for n, (t, a, p, d) in enumerate(books))


def card(title, inside=""):
    return f'<div class="hit"><h3><a href="/b/{title.replace(" ", "-")}">{title}</a></h3>{inside}</div>'


def cards(insides):
    return page(f'<div class="hits">{"".join(map(card, TITLES, insides))}</div>')


def columns(found, **options):
    """What discovery on a page reads from that page, column by column."""
    rows = unweave.discover([found], **options).extract(found)["rows"]
    return {name: [row[name] for row in rows] for name in rows[0]}

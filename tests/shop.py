"""Pages of a made-up site, for tests."""

from pathlib import Path

import unweave

BOOKSHOP = Path(__file__).parent.parent / "examples" / "bookshop"


def page(body, head=""):
    return unweave.Page(
        f'<!DOCTYPE html><html><head><meta charset="utf-8"><title>Quay Stores</title>{head}</head><body>'
        '<header class="site-masthead"><nav class="main-navigation"><a href="/catalogue">Catalogue</a> '
        '<a href="/delivery">Delivery</a> <a href="/contact-us">Contact</a></nav></header>'
        f"<main>{body}</main>"
        '<aside class="suggestions"><h3>Popular</h3><ul><li><a href="/p/9">Tin Mug</a> <span class="price">$3.20</span>'
        '</li></ul></aside><footer class="site-colophon">Quay Stores</footer></body></html>'
    )


def learn(*examples, **options):
    """Each example is a page's main markup and its record."""
    return unweave.learn([unweave.Example(page(body), record) for body, record in examples], **options)

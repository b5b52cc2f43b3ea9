import subprocess
import sys

import httpx2
import pytest
import requests
from scrapy.http import HtmlResponse

import unweave
from unweave.page.responses import as_page

MOBY = "/pages/moby-dick.html"


def by_scrapy(url):
    got = httpx2.get(url)
    return HtmlResponse(url, status=got.status_code, headers=dict(got.headers), body=got.content)


CLIENTS = pytest.mark.parametrize("get", [httpx2.get, requests.get, by_scrapy])


@CLIENTS
@pytest.mark.parametrize(
    ("header", "meta"), [("text/html; charset=KOI8-R", ""), ("text/html", '<meta charset="koi8-r">')]
)
def test_a_response_is_read_with_its_address_and_charset(shop, book, get, header, meta):
    markup = shop.answers[MOBY].replace('<meta charset="utf-8">', meta).replace("Moby-Dick", "Моби Дик")
    shop.answers[MOBY] = (200, {"Content-Type": header}, markup.encode("koi8-r"))
    response = get(shop.url.replace("//", "//ann:word@") + MOBY)
    assert book.extract(response)["title"] == "Моби Дик"
    assert as_page(response).url == shop.url + MOBY


@CLIENTS
def test_an_error_status_gives_no_values_and_teaches_nothing(shop, book, get):
    shop.answers[MOBY] = (503, {}, shop.answers[MOBY])
    response = get(shop.url + MOBY)
    with pytest.raises(unweave.InputError, match="status 503"):
        book.extract(response, force=True)
    with pytest.raises(unweave.InputError, match="status 503"):
        unweave.Example(response, {"title": "Moby-Dick"})


def test_an_unfollowed_redirect_and_an_unread_stream_are_explained(shop, book):
    shop.answers["/"] = (301, {"Location": MOBY}, "")
    with pytest.raises(unweave.InputError, match="follow redirects"):
        book.extract(httpx2.get(shop.url))
    with httpx2.stream("GET", shop.url + MOBY) as response, pytest.raises(unweave.InputError, match="Read the"):
        book.extract(response)


def test_responses_made_by_hand():
    rendered = HtmlResponse("https://shop.example", body='<meta charset="koi8-r">Моби', encoding="utf-8")
    assert as_page(rendered).source.endswith("Моби")
    assert as_page(httpx2.Response(200, html="<p>é")).source == "<p>é"


def test_no_http_library_is_imported():
    script = "import sys, unweave.page.responses; print({'scrapy', 'httpx2', 'requests'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"

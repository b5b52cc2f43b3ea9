import gzip
import sqlite3
import zlib
from contextlib import closing

import msgspec
import pytest

import unweave
from unweave.api.crawling import crawl
from unweave.sources.pages import read_pages

FIRST, SECOND = "/search/page-1.html", "/search/page-2.html"
DRACULA, MOBY, PERSUASION = "/pages/dracula.html", "/pages/moby-dick.html", "/pages/persuasion.html"


def by_path(shop, records):
    records = list(records)
    found = {record.pop("_page").removeprefix(shop.url): record for record in records}
    assert len(found) == len(records), "a page gave two records"
    return found


def redirect(to, **headers):
    return 302, {"Location": to} | headers, ""


def sitemap(tag, urls):
    entry = {"urlset": "url", "sitemapindex": "sitemap"}[tag]
    entries = "".join(f"<{entry}><loc>\n  {url}</loc></{entry}>" for url in urls)
    return f'\n<?xml version="1.0"?><{tag} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{tag}>'


def test_a_site_with_429s_redirects_and_a_link_loop(shop, serve, book, results, books, tmp_path):
    elsewhere, answers = serve(), shop.answers
    more = [
        "/old-moby",
        "/pages/moby-dick.html#reviews",
        "/round",
        "/gone",
        "/away",
        "/private/a",
        elsewhere.url + MOBY,
    ]
    rows = "".join(f'<div class="result"><h2><a href="{url}">Book</a></h2></div>' for url in more)
    answers[SECOND] = answers[SECOND].replace('<div class="results">', f'<div class="results">{rows}')
    answers[SECOND] = answers[SECOND].replace("</main>", '<a rel="next" href="page-1.html">Next</a></main>')
    answers[DRACULA] = [(429, {"Retry-After": "1"}, "Slow down"), answers[DRACULA]]
    answers[PERSUASION] = (200, {"Content-Encoding": "gzip"}, gzip.compress(answers[PERSUASION].encode()))
    answers["/robots.txt"] = "User-agent: *\nDisallow: /private/"
    answers |= {"/": redirect(FIRST), "/old-moby": redirect(MOBY), "/round": redirect("/round")}
    answers["/away"] = redirect(elsewhere.url + DRACULA)

    running = crawl(book, shop.url, links=results, delay=0, warc=tmp_path / "shop.warc.gz")
    with pytest.warns(UserWarning, match="HTTP 404"):
        assert by_path(shop, running) == books
    assert running.tally.causes == {"redirect loop": 1, "HTTP 404": 1, "redirected off the site": 1}
    assert (running.progress.disallowed, running.progress.off_site) == (1, 1)
    assert not elsewhere.visits
    assert "/private/a" not in shop.paths
    assert shop.paths.count(FIRST) == 1
    refused = shop.paths.index(DRACULA)
    assert shop.visits[refused + 1].time - shop.visits[refused].time >= 1
    assert all(visit.headers["User-Agent"].startswith("unweave/") for visit in shop.visits)
    archived = filter(book.fits, read_pages(tmp_path / "shop.warc.gz"))
    assert {page.url.removeprefix(shop.url): book.extract(page) for page in archived} == books


def test_sitemaps_in_each_form(shop, book, books):
    urls = [shop.url + path for path in books]
    shop.answers |= {
        "/robots.txt": "Sitemap: /index.xml",
        "/index.xml": sitemap(
            "sitemapindex", [f"{shop.url}/{name}" for name in ("a.xml.gz", "b.txt", "index.xml", "c")]
        ),
        "/a.xml.gz": gzip.compress(sitemap("urlset", [*urls[:7], shop.url + FIRST]).encode()),
        "/b.txt": "\ufeff" + "\r\n".join(urls[5:]),
        "/c": "<p>Moved</p>",
    }
    failures = []
    assert by_path(shop, crawl(book, f"{shop.url}/robots.txt", delay=0, on_failure=failures.append)) == books
    assert [(failure.name, failure.cause) for failure in failures] == [(f"{shop.url}/c", "no sitemap")]


def test_limits_can_be_raised_without_fetching_again(shop, book, results, books, tmp_path):
    def run(**limits):
        running = crawl(book, shop.url + FIRST, links=results, delay=0, state=tmp_path / "state", **limits)
        return by_path(shop, running), running.progress

    found, progress = run(max_pages=3)
    assert list(found) == ["/pages/frankenstein.html", "/pages/the-time-machine.html"]
    assert (len(shop.visits), progress.waiting) == (4, 5)
    assert run()[0] == books
    fetched = [path for path in shop.paths if path != "/robots.txt"]
    assert len(fetched) == len(set(fetched)) == 14
    found, progress = run(max_depth=1)
    assert (len(found), progress.too_deep, progress.resumed) == (6, 6, 14)


def test_a_list_that_repeats_its_last_page_for_ever_ends(shop, results):
    first, last = shop.answers[FIRST], shop.answers[SECOND]

    def page(request):
        number = int(request.path.partition("=")[2])
        markup = first.replace('<a rel="next" href="page-2.html">Next</a>', "") if number == 1 else last
        return markup.replace("</main>", f'<a href="?page={number + 1}">Next page ›</a></main>')

    shop.answers["/search/all"] = page
    records = list(crawl(results, f"{shop.url}/search/all?page=1", delay=0))
    assert [len(record["results"]) for record in records] == [6, 6]


def test_all_links_and_crawl_delay(shop, book):
    shop.answers["/robots.txt"] = "User-agent: unweave\nCrawl-delay: 0.3"
    shop.answers["/"] = f'<a href="{MOBY}">A</a> <a href="/cover.jpg">B</a> <a href="{DRACULA}">C</a>'
    running = crawl(book, shop.url, all_links=True, max_depth=1, delay=0)
    assert list(by_path(shop, running)) == [MOBY, DRACULA]
    assert running.tally.all_well
    assert shop.paths == ["/robots.txt", "/", MOBY, DRACULA]
    assert shop.visits[-1].time - shop.visits[0].time > 0.6  # of 0.9, since the first request may be slow to arrive


def test_with_a_login_all_links_leaves_out_those_that_act(shop, book):
    acting = [
        '<a href="/users/sign_out">Bye</a>',
        '<a href="logout.php">Bye</a>',
        '<a href="/index.php?action=deleteAddress&id=3">x</a>',
        '<a href="/?add-to-cart=7">Buy</a>',
        '<a href="/a/3">× Remove from my list</a>',
        '<a href="/a/4"><img src="bin.png" alt="Delete"></a>',
        '<a href="/a/5" data-method="delete">x</a>',
    ]
    shop.answers["/tips/how-to-delete-a-file"], shop.answers["/tips/remove-stains.html"] = (
        shop.answers[MOBY],
        shop.answers[DRACULA],
    )
    wanted = ["/tips/how-to-delete-a-file", "/tips/remove-stains.html"]
    shop.answers["/"] = "".join([*acting, *acting, *(f'<a href="{path}">Read</a>' for path in wanted)])
    running = crawl(book, shop.url, all_links=True, max_depth=1, delay=0, cookies={"session": "abc"})
    assert list(by_path(shop, running)) == wanted
    assert shop.paths == ["/robots.txt", "/", *wanted]
    assert running.progress.acting == len(acting)


def test_a_site_whose_robots_txt_fails_is_left_alone_unless_told(shop, book):
    shop.answers["/robots.txt"] = (500, {}, "")
    with pytest.raises(unweave.InputError, match=r"robots\.txt gave HTTP 500.*--ignore-robots"):
        list(crawl(book, shop.url + MOBY, delay=0, retries=0))
    assert shop.paths == ["/robots.txt"]
    assert [record["title"] for record in crawl(book, shop.url + MOBY, robots=False)] == ["Moby-Dick"]


def test_a_long_retry_after_stops_the_crawl(shop, book):
    shop.answers[MOBY] = (429, {"Retry-After": "3600"}, "")
    with pytest.raises(unweave.UnweaveError, match="no request for 3,600 s"):
        list(crawl(book, [shop.url + MOBY, shop.url + DRACULA], delay=0))
    assert shop.paths == ["/robots.txt", MOBY]


def test_pages_that_cannot_be_had_are_counted_by_cause(shop, book):
    bad = {
        "/huge": (200, {"Content-Length": 10**9}, "<p>"),
        "/swelling": (200, {"Content-Encoding": "gzip"}, gzip.compress(b" " * 60_000_000, 1)),
        "/torn": (200, {"Content-Encoding": "gzip"}, "not gzip"),
        "/cut": (200, {"Content-Length": 500}, "<p>"),
        "/picture": (200, {"Content-Type": "image/png"}, "x"),
        "/empty": "",
        "/other": "<h1>About us</h1>",
    }
    title = shop.answers[MOBY].replace('<meta charset="utf-8">', "").replace("Moby-Dick", "Моби Дик")
    shop.answers |= bad | {MOBY: (200, {"Content-Type": "text/html; charset=koi8-r"}, title.encode("koi8-r"))}
    running = crawl(book, [shop.url + path for path in (*bad, MOBY)], delay=0, retries=0)
    with pytest.warns(UserWarning, match="too large"):
        assert [record["title"] for record in running] == ["Моби Дик"]
    causes = {"too large": 2, "damaged": 1, "connection failed": 1, "not HTML": 1, "empty": 1, "does not fit": 1}
    assert running.tally.causes == causes


@pytest.mark.parametrize(
    ("starts", "how", "message"),
    [
        ([], {}, "needs a page or a sitemap"),
        ("pages/dracula.html", {}, "cannot start from pages/dracula.html"),
        ("SHOP", {"follow": "link"}, "no field 'link' to follow. Choose one of title, authors"),
        ("SHOP", {"max_pages": 0}, "page limit"),
        ("SHOP", {"proxy": "no proxy"}, "proxy is not one"),
        ("SHOP", {"join": True}, "Give it with --links"),
        ("SHOP", {"page_param": "p", "cursor": "c"}, "only one of"),
        ("SHOP", {"key": "isbn"}, "needs --since and --changes"),
        ("SHOP", {"warc": "pages.zip"}, "does not name a WARC"),
    ],
)
def test_a_bad_call_is_refused_before_any_request(shop, book, starts, how, message):
    with pytest.raises(unweave.InputError, match=message):
        list(crawl(book, shop.url if starts == "SHOP" else starts, **how))
    assert not shop.visits


def test_a_state_file_of_the_first_release_is_resumed(shop, book, tmp_path):
    reply = {"url": shop.url + MOBY, "headers": [], "body": shop.answers[MOBY].encode(), "time": 1.0}
    with closing(sqlite3.connect(tmp_path / "state")) as database, database:
        database.executescript(f"PRAGMA application_id = {int.from_bytes(b'unwv')}; PRAGMA user_version = 1")
        database.execute("CREATE TABLE responses (url TEXT PRIMARY KEY, response BLOB NOT NULL)")
        database.execute(
            "INSERT INTO responses VALUES (?, ?)", (reply["url"], zlib.compress(msgspec.msgpack.encode(reply)))
        )
    assert [record["title"] for record in crawl(book, reply["url"], state=tmp_path / "state")] == ["Moby-Dick"]
    assert not shop.visits

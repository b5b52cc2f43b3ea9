import json
import re
import signal
import sqlite3
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from click.testing import CliRunner

from unweave.cli import main
from unweave.sources.pages import read_pages

FIRST, DRACULA = "/search/page-1.html", "/pages/dracula.html"


@pytest.fixture
def arguments(shop, book, results, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    book.save("book.json")
    results.save("results.json")
    return ["crawl", "book.json", shop.url + FIRST, "--links", "results.json", "--delay", "0"]


def run(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


def titles(lines):
    return sorted(json.loads(line)["title"] for line in lines.splitlines())


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGKILL, -9), (signal.SIGINT, 130), (signal.SIGTERM, 130)])
def test_a_stopped_crawl_resumes_with_nothing_lost_or_doubled(shop, books, arguments, tmp_path, stop, status):
    arguments += ["-o", "books.jsonl", "--warc", "books.warc.gz"]
    reached, released, page = threading.Event(), threading.Event(), shop.answers[DRACULA]

    def stall(_):
        reached.set()
        released.wait(60)
        return page

    shop.answers[DRACULA] = stall
    with subprocess.Popen([sys.executable, "-m", "unweave", *arguments], stderr=subprocess.PIPE) as first:
        assert reached.wait(60)
        assert "Another crawl is using it" in run(*arguments).stderr
        first.send_signal(stop)
        # This returns only once the downloading process, which shares the pipe, has ended too.
        assert b"Traceback" not in first.communicate(timeout=20)[1]
    released.set()
    assert first.returncode == status
    assert not (tmp_path / "books.jsonl").exists()

    resumed = run(*arguments)
    assert resumed.exit_code == 0
    assert "Resuming" in resumed.stderr
    assert titles((tmp_path / "books.jsonl").read_text()) == sorted(record["title"] for record in books.values())
    assert len({page.url for page in read_pages("books.warc.gz")}) == len(list(read_pages("books.warc.gz"))) == 14
    assert shop.paths.count(FIRST) == shop.paths.count("/pages/frankenstein.html") == 1
    assert not list(tmp_path.glob("*.crawl*"))


def test_a_broken_field_is_named(shop, books, arguments):
    for path in books:
        shop.answers[path] = re.sub("<tr><th>ISBN.*</tr>", "", shop.answers[path])
    done = run(*arguments)
    assert len(titles(done.stdout)) == 12
    assert done.exit_code == 1
    assert re.search("isbn.* broken|broken.*isbn", done.stderr)


def test_a_finished_crawl_is_taken_up_again_only_when_asked(shop, arguments):
    shop.answers[DRACULA] = [(500, {}, ""), shop.answers[DRACULA]]
    arguments += ["-o", "books.sqlite", "--retries", "0"]
    failed = run(*arguments, "--failures", "failed.csv")
    assert f"{shop.url}{DRACULA},HTTP 500" in Path("failed.csv").read_text("utf-8")
    assert failed.exit_code == 1
    assert "add --state books.sqlite.crawled" in failed.stderr
    del shop.visits[:]
    mended = run(*arguments, "--state", "books.sqlite.crawled")
    assert mended.exit_code == 0
    assert "12 records from 14 pages" in mended.stderr
    assert shop.paths == ["/robots.txt", DRACULA]


def test_a_file_that_is_no_state_is_left_as_it_is(arguments, tmp_path):
    (tmp_path / "notes.txt").write_text("My notes, which are no database. " * 10)
    sqlite3.connect("mine.db").execute("CREATE TABLE responses (a)").connection.close()
    for name in ("mine.db", "notes.txt"):
        before = (tmp_path / name).read_bytes()
        done = run(*arguments, "--state", name)
        assert done.exit_code == 2
        assert "Name another file with --state" in done.stderr
        assert (tmp_path / name).read_bytes() == before


def test_the_wrapper_is_not_written_over(shop, arguments):
    assert "named twice" in run(*arguments, "-o", "results.json").stderr
    assert not shop.visits


def test_with_no_way_to_the_pages_it_says_what_to_give(arguments):
    done = run(*arguments[:3], "--delay", "0")
    assert (done.exit_code, done.stdout) == (1, "")
    assert "give --links" in done.stderr

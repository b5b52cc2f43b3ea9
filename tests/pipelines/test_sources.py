import gzip
import io
import json
import os
import quopri

import fsspec
import pyarrow
import pyarrow.parquet
import pytest
from packing import PAGES, tarred, values, warc_gz, warc_records, zipped

import unweave
from unweave import limits
from unweave.sources.pages import list_pages, read_pages
from unweave.sources.refs import Failure, sample_refs


def json_lines():
    rows = ({"url": f"https://books.example/{name}", "body": page.decode()} for name, page in PAGES.items())
    return "".join(json.dumps(row) + "\n" for row in rows).encode()


def parquet():
    data = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.table({"id": range(len(PAGES)), "raw": list(PAGES.values())}), data, 5)
    return data.getvalue()


def mhtml(page):
    part = (
        b"--B\r\nContent-Type: text/html\r\nContent-Transfer-Encoding: quoted-printable\r\nContent-Location: %s\r\n\r\n"
    )
    return (
        b'From: <Saved by Blink>\r\nMIME-Version: 1.0\r\nContent-Type: multipart/related;\r\n\tboundary="B"\r\n\r\n'
        + (part % b"https://books.example/a" + quopri.encodestring(page) + b"\r\n")
        + (part % b"https://ads.example/frame" + b"<html>An advert\r\n--B--\r\n")
    )


BUNDLES = {
    "a.warc": lambda: b"".join(warc_records()),
    "a.warc.gz": warc_gz,
    "whole.warc.gz": lambda: gzip.compress(b"".join(warc_records())),
    "a.ZIP": zipped,
    "a.tar": tarred,
    "a.tgz": lambda: tarred(compression="gz"),
    "a.tar.bz2": lambda: tarred(compression="bz2"),
    "a.tar.xz": lambda: tarred(compression="xz"),
    "packed.tar": lambda: tarred({f"{name}.gz": gzip.compress(page) for name, page in PAGES.items()}),
    "a.jsonl": json_lines,
    "a.jsonl.gz": lambda: gzip.compress(json_lines()),
    "a.parquet": parquet,
}
SAVED = {".html.gz": gzip.compress, ".mhtml": mhtml, ".php?id=1": bytes, ".HTM": bytes}


def names(sources):
    return [ref.name for ref in list_pages(sources)]


@pytest.mark.parametrize("name", BUNDLES)
def test_a_bundle_gives_the_same_records_from_a_file_a_pipe_and_fsspec(name, here, run, book, books):
    (here / name).write_bytes(data := BUNDLES[name]())
    fsspec.filesystem("memory").pipe(f"/bundles/{name}", data)
    records = list(unweave.extract(book, name))
    assert values(records) == books
    assert values(unweave.extract(book, f"memory://bundles/{name}")) == books
    assert values(map(json.loads, run("extract", "book.json", "-", input=data).stdout.splitlines())) == books
    assert list(unweave.extract(book, records[5]["_page"])) == [records[5]]


@pytest.mark.parametrize("suffix", SAVED)
def test_saved_pages_give_the_same_records(suffix, here, run, book, books):
    (here / "saved").mkdir()
    for name, page in PAGES.items():
        (here / "saved" / name.replace(".html", suffix)).write_bytes(SAVED[suffix](page))
    assert values(unweave.extract(book, "saved")) == books
    piped = run("extract", "book.json", input=SAVED[suffix](PAGES["dracula.html"]))
    assert values([json.loads(piped.stdout)]) == books[:1]


@pytest.mark.filterwarnings("error::UserWarning")
def test_folders_globs_lists_urls_and_pages_give_the_same_records(here, run, shop, book, books):
    urls = [f"{shop.url}/pages/{name}" for name in PAGES]
    (here / "urls.txt").write_text("# to fetch\n\n" + "\r\n".join(urls), "utf-16")
    pages = map(unweave.Page, PAGES.values())
    for sources in ("pages", here / "pages", "pages/*.html", "**/pages/*", urls, "urls.txt", pages, [*PAGES.values()]):
        assert values(unweave.extract(book, sources)) == books
    assert values(unweave.extract(book, f"file://{here}/pages")) == books
    assert values(unweave.extract(book, f"file://{here}/p*/*.html")) == books
    listed = run("extract", "book.json", "-", input="".join(f"pages/{name}\n" for name in PAGES))
    assert values(map(json.loads, listed.stdout.splitlines())) == books


def test_an_archive_and_mhtml_tell_a_page_its_address(here, book):
    (here / "a.warc.gz").write_bytes(warc_gz())
    (here / "a.mht").write_bytes(mhtml(PAGES["dracula.html"]))
    assert next(unweave.extract(book, "a.warc.gz"))["_url"] == "https://books.example/dracula.html"
    assert next(unweave.extract(book, "a.mht"))["_url"] == "https://books.example/a"


def test_a_saved_pages_own_folder_is_not_taken_for_pages(here):
    kept = ["s/Dune.html", "s/html_files/a.html"]
    files = dict.fromkeys(["s/Dune_files/frame.html", "s/Dune-Dateien/a.html", "s/__MACOSX/._a.html", *kept], b"<html>")
    for name, content in (files | {"s/notes.md": b"Use <html>", "s/logo.svg": b"<svg><title>"}).items():
        (here / name).parent.mkdir(parents=True, exist_ok=True)
        (here / name).write_bytes(content)
    (here / "s.zip").write_bytes(zipped(files))
    (here / "s.tgz").write_bytes(tarred(files, "gz"))
    assert names("s") == names("s/**/*.html") == names(["s/Dune.html", "s/Dune_files", "s/html_files"]) == kept
    assert names("s.zip") == [f"s.zip#{name}" for name in kept]
    assert names("s.tgz") == [f"s.tgz#{name}" for name in kept]
    assert names("s/Dune_files") == ["s/Dune_files/frame.html"]


def test_a_folder_is_listed_as_people_number_it(many, monkeypatch):
    monkeypatch.setattr("unweave.sources.folders._RUN", 64)
    assert names("many") == [f"many/{number}.html" for number in range(600)]


def test_listing_and_sampling_read_nothing(many, here):
    sample = sample_refs(list_pages("many"), 5)
    assert sample == sample_refs(list_pages("many"), 5) and len(set(sample)) == 5
    (here / sample[0].name).write_text("<p>Changed since")
    assert sample[0].read().markup == b"<p>Changed since"


def test_each_bad_file_is_a_failure_in_its_place(here, monkeypatch):
    monkeypatch.setattr(limits, "PAGE_BYTES", 100_000)
    bad = {
        "empty.html": (b" \n", "empty"),
        "paper.html": (b"%PDF-1.7", "not HTML"),
        "large.html": (bytes(100_001), "too large"),
        "bomb.html.gz": (gzip.compress(bytes(10_000_000)), "too large"),
        "cut.html.gz": (gzip.compress(PAGES["dracula.html"])[:-50], "unreadable"),
        "cut.mhtml": (mhtml(PAGES["dracula.html"])[:900], "damaged"),
        "text.mhtml": (b"Just text", "not HTML"),
        "text.parquet": (b"Just text", "damaged"),
        "none.zip": (zipped({"a.txt": b"text"}), "no pages"),
    }
    for name, (content, _) in bad.items():
        (here / name).write_bytes(content)
    (here / "nothing").mkdir()
    *failures, last = read_pages([*bad, "gone.html", "nothing", "*.gone", "truth.jsonl", "pages/dracula.html"])
    assert [f.cause for f in failures] == [cause for _, cause in bad.values()] + ["not found"] + ["no pages"] * 3
    assert "--html-column" in failures[-1].detail
    assert not isinstance(last, Failure)


def test_links_and_pipes_in_a_folder_hang_nothing(here):
    os.mkfifo("search/pipe.html")
    os.symlink("..", "search/loop")
    os.symlink("gone", "search/broken.html")
    assert [getattr(page, "cause", None) for page in read_pages("search")] == ["not found", None, None]


def test_rows_of_json_lines_fail_one_by_one(here):
    rows = ['{"html": null}', '{"html": "<p>Gone", "status": 404}', "{oops", "", '{"html": "<p>Hi", "other": "<i>x"}']
    (here / "a.jsonl").write_text("\n".join(rows))
    found = [(page.name, getattr(page, "cause", None)) for page in read_pages("a.jsonl")]
    assert found == [("a.jsonl#1", "empty"), ("a.jsonl#2", "HTTP 404"), ("a.jsonl#3", "damaged"), ("a.jsonl#5", None)]

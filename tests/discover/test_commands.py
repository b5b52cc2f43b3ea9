import json
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from result_pages import cards

from unweave.cli import main


@pytest.fixture(autouse=True)
def bookshop(tmp_path, monkeypatch):
    shutil.copytree(Path(__file__).parents[2] / "examples" / "bookshop", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def run(line, status=0):
    result = CliRunner().invoke(main, line.split(), catch_exceptions=False, env={"COLUMNS": "120"})
    assert result.exit_code == status, result.output
    return result


def test_a_result_page_prints_as_a_table():
    lines = run("discover search/page-1.html --format table").stdout.splitlines()
    assert lines[0].split() == ["title", "author", "publisher", "date", "price", "link"]
    assert "Frankenstein" in lines[2] and "$7.50" in lines[2]


def test_discover_edit_show_and_extract():
    found = json.loads(run("discover search/page-1.html -o site.json").stdout)
    assert found["rows"][2]["author"] == ["Mark Twain", "Charles Dudley Warner"]
    assert "publisher: named by schema value, prefix and suffix" in run("show site.json").stdout
    run("edit site.json --drop link,date --rename author=writers --order price,writers")
    assert "writers: named by user" in run("show site.json").stdout
    rows = json.loads(run("extract site.json search/page-2.html").stdout)["rows"]
    assert [list(row) for row in rows] == [["price", "writers", "title", "publisher"]] * 6
    assert all(all(row.values()) for row in rows)


def test_detail_pages_give_a_record_each():
    run("discover pages -o book.json --format table")
    record = json.loads(run("extract book.json pages/dracula.html").stdout)
    assert record.items() >= {"title": "Dracula", "price": "$8.15", "isbn": "9798004182389", "genre": "Gothic"}.items()


def test_lists_are_shown_and_picked():
    lists = run("discover search/page-1.html --lists").stdout.splitlines()
    assert lists[0].startswith("1  6 rows in div.results > div.result")
    menu = next(line.split()[0] for line in lists if "site-menu" in line)
    assert "Offers" in run(f"discover search/page-1.html --pick {menu}").stdout
    assert "no list 7" in run("discover search/page-1.html --pick 7", 2).stderr


def test_forms_saves_a_schema_whose_names_discover_takes():
    Path("other.html").write_text(
        "<form>Press <select name=p><option>Lantern Press<option>Heron Classics</select></form>"
    )
    assert "press: press on other.html, publisher on search" in run("forms other.html search -o books.json").stderr
    assert "press" in json.loads(run("discover search/page-1.html --schema books.json").stdout)["rows"][0]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("discover missing.html", "missing.html"),
        ("discover search/page-1.html --schema titles.txt", "titles.txt is not a valid schema"),
        ("discover search/page-1.html -o search/page-1.html", "destroy"),
        ("discover pages --detail --pick 1", "not both"),
        ("forms pages/dracula.html", "No search form"),
        ("edit titles.txt --drop x", "not a valid wrapper"),
        ("edit titles.txt", "Say what to change"),
    ],
)
def test_bad_calls_are_explained(line, message):
    assert message in run(line, 2).stderr


def test_a_failed_edit_leaves_the_file_as_it_was():
    run("discover search -o site.json")
    before = Path("site.json").read_bytes()
    run("edit site.json --drop link --rename nothing=x", 2)
    assert Path("site.json").read_bytes() == before


def test_a_pages_text_stays_text_on_the_terminal():
    Path("odd.html").write_text(cards(f"<p>[red]{n}x\x1b[2J</p>" for n in range(6)).markup)
    for options in ("--format table", "--lists"):
        shown = run(f"discover odd.html {options}").stdout
        assert "[red]0x" in shown and "\x1b" not in shown

"""learn, show, score, check and repair, as a user calls them."""

import json
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from shop import BOOKSHOP

import unweave
from unweave.cli import main
from unweave.cli.typed import record_of


@pytest.fixture(autouse=True)
def in_bookshop(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(BOOKSHOP, tmp_path / "shop"))


def run(*arguments, status=0):
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def learned():
    return run("learn", "--examples", "examples.jsonl", "pages", "-o", "site.json")


def test_learn_prints_rules_a_preview_and_advice_apart_from_data():
    result = learned()
    assert result.stdout == ""
    assert all(text in result.stderr for text in ("`h1.book-title`", "Dracula", "No page is in doubt"))


def test_values_on_the_command_line_make_values_lists_and_rows():
    typed = ["title=the gilded age", "by=Mark Twain", "by=Charles Dudley Warner", "editions.format=Paperback"]
    result = run("learn", "pages/the-gilded-age.html", *typed, "editions.price=$12.00")
    Path("site.json").write_text(result.stdout)
    assert unweave.load("site.json").extract(Path("pages/dracula.html").read_bytes()) == {
        "title": "Dracula",
        "by": ["Bram Stoker"],
        "editions": [{"format": "Paperback", "price": "$8.15"}, {"format": "Hardback", "price": "$19.30"}],
    }


def test_a_repeated_column_starts_the_next_row():
    typed = [("a.x", "1"), ("a.y", "2"), ("a.x", "3"), ("a.b.z", "4"), ("a.b.z", "5")]
    assert record_of(typed) == {"a": [{"x": "1", "y": "2"}, {"x": "3", "b": [{"z": "4"}, {"z": "5"}]}]}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["learn", "pages"], "Say what to extract"),
        (["learn", "title=Dracula"], "Give the pages"),
        (["learn", "pages", "title=Dracula"], "several pages"),
        (["learn", "missing.html", "title=Dracula"], "missing.html"),
        (["learn", "pages/dracula.html", "price=$8.1"], 'nearest text there is "$8.15"'),
        (["learn", "pages/dracula.html", "a=Dracula", "a.b=Gothic"], "both as a value and as rows"),
        (["learn", "pages/dracula.html", "title=Dracula", "-o", "pages/dracula.html"], "would destroy it"),
        (["learn", "--examples", "examples.jsonl", "-o", "nowhere/site.json"], "nowhere/site.json"),
        (["show", "missing.json"], "missing.json"),
        (["show", "pages/dracula.html"], "not a valid wrapper"),
    ],
)
def test_bad_input_ends_with_status_2_and_a_message(arguments, message):
    assert message in run(*arguments, status=2).stderr


def test_a_failed_learn_leaves_the_old_wrapper_whole():
    learned()
    before = Path("site.json").read_bytes()
    run("learn", "pages/dracula.html", "title=Emma", "-o", "site.json", status=2)
    assert Path("site.json").read_bytes() == before


@pytest.mark.parametrize(
    ("arguments", "field", "value"),
    [
        (["--recognize", "isbn=isbn"], "isbn", "9798004182389"),
        (["--dictionary", "title=titles.txt"], "title", "Dracula"),
        (["--knowledge", "catalogue.csv"], "publisher", "Lantern Press"),
        (["--examples", "examples.jsonl", "--type", "published=date"], "published", "2017-05-26"),
    ],
)
def test_every_teacher_is_reached_from_learn(arguments, field, value):
    run("learn", *arguments, "pages", "-o", "site.json")
    assert unweave.load("site.json").extract(Path("pages/dracula.html").read_bytes())[field] == value


def test_show_explains_each_field():
    learned()
    assert 'isbn: the text of `th` that reads "ISBN" → the `td` next to it' in run("show", "site.json").stdout


def test_score_counts_each_field_and_names_the_wrong_page():
    learned()
    Path("truth.jsonl").write_text(Path("truth.jsonl").read_text().replace('"$19.30"', '"$1.00"'))
    scores = json.loads(run("score", "site.json", "truth.jsonl", "--json", "--at-least", "1", status=1).stdout)
    assert (scores["title"]["f1"], scores["editions.price"]["right"]) == (1, 29)
    assert scores["editions.price"]["mistakes"] == ["pages/dracula.html"]


@pytest.mark.parametrize("output", ["out/books.db", "out/parts/"])
def test_repair_knows_the_records_of_any_output(output):
    learned()
    Path("out").mkdir()
    assert "holds no records" in run("repair", "site.json", "redesign", "--known", "out", status=2).stderr
    run("extract", "site.json", "pages", "-o", output)
    assert "from 6 known records" in run("repair", "site.json", "redesign", "--known", output).stderr
    record = unweave.load("site.repaired.json").extract(Path("redesign/frankenstein.html"))
    assert record == unweave.load("site.json").extract(Path("pages/frankenstein.html"))


def test_check_and_repair_after_a_redesign():
    learned()
    run("check", "site.json", "pages")
    assert "price" in json.loads(run("check", "site.json", "redesign", "--json", status=1).stdout)["broken"]
    before = Path("site.json").read_bytes()
    shown = run("repair", "site.json", "redesign", "--known", "truth.jsonl").stderr
    assert all(text in shown for text in ("`p.price`", "`strong.cost`", 'nothing → "$7.50"'))
    assert Path("site.json").read_bytes() == before
    run("check", "site.repaired.json", "redesign")


def test_repair_of_a_healthy_wrapper_writes_nothing():
    learned()
    assert "Nothing needs repair" in run("repair", "site.json", "pages").stderr
    assert not Path("site.repaired.json").exists()


def test_trust_updates_the_profile_but_not_from_pages_that_do_not_fit():
    run("learn", "--examples", "examples.jsonl", "-o", "site.json")
    run("check", "site.json", "redesign", "--trust", status=2)
    run("check", "site.json", "pages", "--trust")
    assert unweave.load("site.json").fields[0].profile.seen == 12


def test_a_dictionary_in_a_table_is_the_column_named_as_the_field():
    titles = Path("titles.txt").read_text().splitlines()
    Path("books.csv").write_text("id,title\n" + "".join(f"{number},{title}\n" for number, title in enumerate(titles)))
    run("learn", "--dictionary", "title=books.csv", "pages", "-o", "site.json")
    assert unweave.load("site.json").extract(Path("pages/moby-dick.html")) == {"title": "Moby-Dick"}

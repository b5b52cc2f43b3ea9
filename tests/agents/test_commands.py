"""`--json`, and `learn --into`."""

import json
from pathlib import Path

from click.testing import CliRunner

import unweave
from unweave.cli import main

DRACULA = "pages/dracula.html"


def run(*arguments, status=0):
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def summary(*arguments, status=0):
    return json.loads(run(*arguments, "--json", status=status).stdout)


def record(wrapper, page="pages/the-gilded-age.html"):
    return unweave.load(wrapper).extract(Path(page))


def test_the_command_and_the_server_give_one_check(agent, site):
    Path("empty.html").touch()
    printed = summary("check", site, "pages", "empty.html", status=1)
    assert printed == agent.call("check", wrapper=site, pages=["pages", "empty.html"])
    assert (printed["ok"], printed["changed"], len(printed["failures"])) == (False, False, 1)


def test_a_list_that_is_taught_again_in_python_stays_one(site):
    example = unweave.Example(Path(DRACULA), {"authors": "Bram Stoker"})
    unweave.learn([example], into=unweave.load(site)).save(site)
    assert record(site)["authors"] == ["Mark Twain", "Charles Dudley Warner"]
    assert example.record == {"authors": "Bram Stoker"}


def test_the_command_and_the_server_give_one_summary(agent):
    printed = summary("learn", "--examples", "examples.jsonl", "pages", "-o", "site.json")
    assert printed == agent.call("learn", examples="examples.jsonl", pages="pages", output="site.json")
    assert printed["fields"][0] == {
        "name": "title",
        "form": "value",
        "type": "text",
        "filled": 12,
        "of": 12,
        "rule": "the text of `h1.book-title`",
    }


def test_fill_rates_count_pages_that_fit_and_rows():
    Path("pages/other.html").write_text("<h1>Not found</h1>")
    page = Path("pages/moby-dick.html")
    page.write_text(page.read_text("utf8").replace('class="amount"', "hidden", 1), "utf8")
    printed = summary("learn", DRACULA, "pages", "editions.format=Paperback", "editions.price=$8.15")
    fills = {field["name"]: (field["filled"], field["of"]) for field in printed["fields"]}
    rows = sum(path.read_text("utf8").count('class="format"') for path in Path("pages").iterdir())
    assert fills == {"editions": (12, 12), "editions.format": (rows, rows), "editions.price": (rows - 1, rows)}
    assert (printed["pages"], printed["fitting"], printed["unfit"]) == (13, 12, ["pages/other.html"])


def test_doubts_are_told_once_and_an_unsaved_wrapper_is_not_lost():
    printed = summary("learn", DRACULA, "editions.format=Paperback", "by=Bram Stoker", "note=follow a count")
    Path("site.json").write_text(json.dumps(printed["wrapper"]))
    assert printed["saved"] is None and "note" in printed["doubts"]
    assert printed["doubts"] == unweave.load("site.json").doubts
    assert not {notice["text"] for notice in printed["notices"]} & set(printed["doubts"].values())


def test_ok_agrees_with_the_exit_status():
    assert not summary("learn", "pages", "--fields", "title,wingspan", status=1)["ok"]
    assert summary("discover", "search", "gone.html", status=1)["failures"][0]["cause"] == "not found"
    assert run("learn", DRACULA, "title=Emma", "--json", status=2).stdout == ""


def test_discover_gives_samples_or_lists():
    rows = summary("discover", "search")["samples"][0]["rows"]
    assert (rows[0]["price"], rows[5]) == ("$7.50", {"title": "… 1 more"})
    assert summary("discover", "search", "--lists")["lists"][0]["rows"] == 12
    assert "Give one of them" in run("discover", "search", "--json", "--format", "csv", status=2).stderr


def test_repair_gives_the_rules_before_and_after():
    run("learn", "--examples", "examples.jsonl", "pages", "-o", "site.json")
    assert summary("repair", "site.json", "pages")["saved"] is None
    printed = summary("repair", "site.json", "redesign", "--known", "truth.jsonl")
    title = printed["fields"][0]
    assert (title["rule_before"], title["rule"]) == ("the text of `h1.book-title`", "the text of `h1.product-name`")
    assert record(printed["saved"], "redesign/moby-dick.html")["title"] == "Moby-Dick"


def test_into_adds_and_replaces_fields_in_place():
    run("learn", DRACULA, "title=Dracula", "code=418", "-o", "site.json")
    title = unweave.load("site.json").fields[0]
    assert run("learn", DRACULA, "genre=Gothic", "code=9798004182389", "--into", "site.json").stdout == ""
    assert unweave.load("site.json").fields[0] == title
    assert list(record("site.json", "pages/frankenstein.html").items())[:2] == [
        ("title", "Frankenstein"),
        ("code", "9798004100000"),
    ]
    before = Path("site.json").read_bytes()
    run("learn", "pages", "--fields", "price=money", "--into", "site.json", "-o", "more.json")
    assert Path("site.json").read_bytes() == before
    assert list(record("more.json")) == ["title", "code", "genre", "price"]


def test_into_keeps_a_fields_type_and_form():
    run("learn", "pages", "--fields", "price=money,authors=list", "-o", "site.json")
    run("learn", DRACULA, "price=$8.15", "authors=Bram Stoker", "--into", "site.json")
    assert record("site.json") == {"price": 12.0, "authors": ["Mark Twain", "Charles Dudley Warner"]}
    run("learn", DRACULA, "price=$8.15", "--type", "price=text", "--into", "site.json")
    assert record("site.json")["price"] == "$12.00"


def test_into_loses_nothing_when_it_refuses():
    run("learn", "--examples", "examples.jsonl", "-o", "site.json")
    before = Path("site.json").read_bytes()
    Path("other.html").write_text("<h2>Tin lamp</h2>")
    assert (
        "would lose editions.price"
        in run("learn", DRACULA, "editions.format=Paperback", "--into", "site.json", status=2).stderr
    )
    assert (
        "not of the wrapper's site" in run("learn", "other.html", "a=Tin lamp", "--into", "site.json", status=2).stderr
    )
    assert "gone.json" in run("learn", DRACULA, "title=Dracula", "--into", "gone.json", status=2).stderr
    assert Path("site.json").read_bytes() == before


def test_plain_names_on_a_page_of_results_get_a_hint_at_rows():
    Path("found.html").write_text(Path("search/page-1.html").read_text().replace("<h1>", "<h1>Search: "))
    hint = "ask for rows.title, rows.author, rows.price."
    assert hint in run("learn", "found.html", "--fields", "title, author, price").stderr
    assert "rows." not in run("learn", DRACULA, "--fields", "title, author, price").stderr
    assert summary("learn", "found.html", "--fields", "rows.title, rows.author, rows.price")["fields"][1]["filled"] == 6

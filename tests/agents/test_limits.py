"""What an agent can reach: one folder, and public addresses."""

import json
import os
import shutil
import signal
import subprocess
import sys
import threading
import zipfile
from pathlib import Path

import pytest
from click.testing import CliRunner
from mcp import StdioServerParameters

from unweave.agents.server import server_for
from unweave.cli import main
from unweave.sources.options import SourceOptions

SERVER = [sys.executable, "-m", "unweave", "mcp"]
REFUSAL = "the folder that this server was started for"


@pytest.fixture
def outside(tmp_path):
    """A folder whose name starts like the served one's, and the ways that lead to it."""
    folder = tmp_path / "shop-private"
    folder.mkdir()
    shutil.copy("pages/dracula.html", folder / "diary.html")
    with zipfile.ZipFile(folder / "old.zip", "w") as archive:
        archive.write("pages/dracula.html", "diary.html")
    os.symlink(folder, "door")
    os.mkdir("links")
    os.symlink(folder / "diary.html", "links/a.html")
    Path(".env").write_text("<p>KEY=1")
    Path("list.txt").write_text("pages/dracula.html\n../shop-private/diary.html\n")
    Path("list.csv").write_text(f"url\n{folder}/diary.html\n")
    Path("members.txt").write_text("door/old.zip#diary.html\n")
    return folder


@pytest.mark.parametrize(
    "name",
    [
        *("../shop-private/diary.html", "{}/diary.html", "pages/../..", "../*/diary.html", "*/../../*/diary.html"),
        *("door", "door/diary.html", "door/../shop-private", "do*/*.html", "**/*.html", "links", "links/a.html"),
        *("list.txt", "list.csv", "members.txt", "door/old.zip#diary.html", ".env", ".e*"),
    ],
)
def test_no_page_is_read_from_outside(agent, site, outside, name):
    name = name.format(outside)
    for error in (agent.error("extract", wrapper=site, pages=name), agent.error("discover", pages=name)):
        assert REFUSAL in error
        assert "diary" not in error or "diary" in name or name.startswith(("list", "members"))


@pytest.mark.parametrize("name", ["-", "", "a\0b", "file://{}/diary.html", "memory://a.html", "zip://*::{}/old.zip"])
def test_only_paths_and_web_addresses_name_pages(agent, outside, name):
    assert "is not a path" in agent.error("view_page", page=name.format(outside))


def test_a_list_cannot_name_an_archive_that_is_fetched_past_the_guard(agent, site, start_shop):
    shop = start_shop()
    Path("list.txt").write_text(f"simplecache::{shop.url}/a.zip#a.html\n")
    assert "is not a path" in agent.error("extract", wrapper=site, pages="list.txt")
    assert shop.visits == []


def test_a_pipe_is_not_waited_for(agent):
    os.mkfifo("a.html")
    assert "is a pipe" in agent.error("view_page", page="a.html")


def test_links_and_archives_within_the_folder_are_read(agent, site):
    os.symlink("pages", "same")
    with zipfile.ZipFile("old.zip", "w") as archive:
        archive.write("pages/dracula.html", "a.html")
    pages = ["same/dracula.html", "search/../pages/dra*", os.path.abspath("pages/dracula.html"), "old.zip#a.html"]
    assert [one["title"] for one in agent.call("extract", wrapper=site, pages=pages)["records"]] == ["Dracula"] * 4


def test_no_other_file_is_read_from_outside(agent, site, outside):
    shutil.copy(site, outside)
    shutil.copy("examples.jsonl", outside)
    Path("mine.jsonl").write_text('{"_page": "../shop-private/diary.html", "title": "Dracula"}')
    Path("mine.csv").write_text("page;title\ndoor/old.zip#diary.html;Dracula\n")
    for examples in ("door/examples.jsonl", "mine.jsonl", "mine.csv", [{"page": "links/a.html", "values": {"a": "b"}}]):
        assert REFUSAL in agent.error("learn", examples=examples)
    assert REFUSAL in agent.error("learn", examples="examples.jsonl", into="door/site.json", output="a.json")
    assert REFUSAL in agent.error("repair", wrapper=site, pages="redesign", known="door/examples.jsonl")
    assert "is a folder" in agent.error("repair", wrapper=site, pages="redesign", known="pages")
    for tool in ("extract", "check", "repair"):
        assert REFUSAL in agent.error(tool, wrapper="door/site.json", pages="pages")


def test_nothing_is_written_outside(agent, site, outside):
    os.symlink(outside / "new.json", "dangling.json")
    os.symlink(outside, "unweave-output")
    for output in ("../shop-private/a.json", "door/deep/a.json", "dangling.json", ".hidden/a.json"):
        assert REFUSAL in agent.error("discover", pages="search", output=output)
        assert REFUSAL in agent.error("extract", wrapper=site, pages="pages", output=output, replace=True)
    assert REFUSAL in agent.error("discover", pages="search")
    assert sorted(os.listdir(outside)) == ["diary.html", "old.zip"]


def test_no_file_is_replaced_unasked(agent, site):
    Path("notes.json").write_text("[1]")
    assert "is no wrapper" in agent.error("discover", pages="search", output="notes.json")
    assert "set `replace`" in agent.error("extract", wrapper=site, pages="pages", output="notes.json")
    assert "also an input" in agent.error("extract", wrapper=site, pages="pages", output=site, replace=True)
    assert "left as it was" in agent.error("extract", wrapper=site, pages="search", output="notes.json", replace=True)
    assert Path("notes.json").read_text() == "[1]"
    agent.call("extract", wrapper=site, pages="pages", output="notes.json", replace=True)
    assert len(json.loads(Path("notes.json").read_text())) == 12


def test_a_private_address_is_not_fetched(agent, site, start_shop):
    shop = start_shop()
    url = f"{shop.url}/pages/dracula.html"
    Path("urls.txt").write_text(url)
    Path("mine.jsonl").write_text(json.dumps({"_page": url, "title": "Dracula"}))
    for error in (
        agent.error("view_page", page=url.replace("127.0.0.1", "localhost")),
        agent.error("learn", examples="mine.jsonl"),
        agent.error("discover", pages=url),
        *(agent.error(tool, wrapper=site, pages="urls.txt") for tool in ("extract", "check", "repair")),
    ):
        assert "private address" in error and "--allow-host" in error
    assert shop.visits == []


def test_an_allowed_host_cannot_redirect_to_another(connect, start_shop, tmp_path):
    allowed, other = start_shop(), start_shop()
    allowed.answers["/moved"] = (302, {"Location": f"{other.url}/pages/dracula.html"}, "")
    allowed.answers["/refresh"] = f'<meta http-equiv="refresh" content="0; url={other.url}/pages/dracula.html">'
    host = allowed.url.removeprefix("http://")
    arguments = [*SERVER[1:], os.getcwd(), "--allow-host", host, "--cookie", "id=7", "--site", host]
    agent = connect(StdioServerParameters(command=sys.executable, args=arguments, cwd=tmp_path))
    assert "# Dracula" in agent.text("view_page", page=f"{allowed.url}/pages/dracula.html")
    assert "# Dracula" in agent.text("view_page", page="pages/dracula.html")
    assert allowed.visits[0].headers["Cookie"] == "id=7"
    for path in ("/moved", "/refresh"):
        assert "private address" in agent.error("view_page", page=allowed.url + path)
    assert other.visits == []


def test_an_example_is_of_the_page_that_was_seen_and_extraction_fetches_anew(connect, start_shop):
    agent, shop = connect(server_for(SourceOptions())), start_shop()
    url, markup = f"{shop.url}/pages/dracula.html", shop.answers["/pages/dracula.html"]
    assert "$8.15" in agent.text("view_page", page=url)
    shop.answers["/pages/dracula.html"] = markup.replace("$8.15", "$9.40")
    saved = agent.call("learn", examples=[{"page": url, "values": {"price": "$8.15"}}], pages=url)["saved"]
    assert len(shop.visits) == 1
    assert agent.call("extract", wrapper=saved, pages=url)["records"][0]["price"] == "$9.40"
    assert "$9.40" in agent.text("view_page", page=url)


def test_a_cancelled_call_stops_and_leaves_no_file(connect, site, start_shop):
    agent, shop = connect(server_for(SourceOptions())), start_shop()
    asked, cancelled = threading.Event(), threading.Event()
    shop.answers["/slow"] = lambda _: (asked.set(), cancelled.wait(30), shop.answers["/pages/dracula.html"])[-1]
    arguments = {"wrapper": site, "pages": [f"{shop.url}/slow?{number}" for number in range(500)], "output": "a.csv"}
    call = agent.portal.start_task_soon(agent.client.call_tool, "extract", arguments)
    assert asked.wait(30)
    call.cancel()
    agent.portal.call(agent.client.list_tools)
    cancelled.set()
    agent.text("view_page", page="pages/dracula.html")
    assert len(shop.visits) < 500 and not list(Path().glob("*a.*csv"))


def test_standard_output_has_only_the_protocol(start_shop):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    pages = [f"{start_shop().url}/pages/dracula.html", "gone.html"]
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {
            "id": 2,
            "method": "tools/call",
            "params": {"name": "learn", "arguments": {"pages": pages, "fields": "title"}},
        },
    ]
    pipe = subprocess.PIPE
    with subprocess.Popen([*SERVER, "--allow-private"], stdin=pipe, stdout=pipe, text=True) as server:
        print(*(json.dumps({"jsonrpc": "2.0"} | one) for one in messages), sep="\n", file=server.stdin, flush=True)
        replies = [json.loads(server.stdout.readline()) for _ in range(2)]
        assert server.communicate(timeout=30)[0] == "" and server.returncode == 0
    assert json.loads(replies[1]["result"]["content"][0]["text"])["samples"][0]["title"] == "Dracula"


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_the_server_while_its_input_is_open(stop):
    with subprocess.Popen(SERVER, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
        print('{"jsonrpc": "2.0", "id": 1, "method": "ping"}', file=server.stdin, flush=True)
        server.stdout.readline()
        server.send_signal(stop)
        assert server.wait(30) == -stop


@pytest.mark.parametrize(
    ("arguments", "said"),
    [([], "Name its folder"), ([".", "--cookie", "id=7"], "with --site"), ([".", "--allow-host", "a:b"], "localhost")],
)
def test_an_unsafe_start_is_refused(monkeypatch, arguments, said):
    monkeypatch.setenv("HOME", os.path.abspath("pages"))
    result = CliRunner().invoke(main, ["mcp", *arguments])
    assert result.exit_code == 2 and said in result.stderr

"""Each feature through each interface that offers it, on a generated shop and on one ten times as large.

The shop has PAGES pages of 6 kB, the same pages redesigned, a list page with a row for each, and a catalogue of every
other one. A job starts from those files and ends with a file, whose content is checked once the clock has stopped.
The figure is wall-clock time, the best of --rounds, so the first round pays for imports.

Python runs in this process, on one core. The command line is a new process each time, with its default workers. The
studio and the agents' server are running already, and are called over HTTP and through the official client on stdio.
The studio's project is new each time, and has the pages in it. The crawl is on loopback, with no delay.

    python benchmarks/interfaces.py [JOB...] [--rounds N]
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import chdir, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from scale import detail, listing, row

import unweave
from unweave.api.editing import set_type

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from loopback import serving
from studio_user import running

PAGES = 200
FIELDS = "name, code, price"
FIRST, UNLABELLED = "pages/1.html", "pages/7.html"
WRAPPER, RECORDS, CODE = "out.json", "out.jsonl", "out.py"
UNWEAVE = [sys.executable, "-m", "unweave"]


def pages(folder):
    return Path(folder).iterdir()


def lines(path):
    return [json.loads(line) for line in Path(path).read_text("utf8").splitlines()]


def make_shop(count, server):
    """In the working folder. Last night's records lack the first page."""
    markups = {f"pages/{n}.html": detail(n, 100) for n in range(1, count + 1)}
    for folder in ("pages", "redesign", "list"):
        Path(folder).mkdir()
    for name, markup in markups.items():
        Path(name).write_text(markup)
        redesigned = markup.replace("h1", "h2").replace('"name"', '"heading"').replace("Code", "Article")
        Path("redesign", Path(name).name).write_text(redesigned)
    Path("list/all.html").write_text(listing(count))
    Path("catalogue.csv").write_text("\n".join([FIELDS, *(",".join(row(n).values()) for n in range(0, count, 2))]))
    Path("sitemap.txt").write_text(f"{server.url}/sitemap.txt")
    server.answers = {f"/{name}": markup for name, markup in markups.items()}
    server.answers["/sitemap.txt"] = (
        200,
        {"Content-Type": "text/plain"},
        "\n".join(server.url + at for at in server.answers),
    )
    wrapper = unweave.learn([unweave.Example(Path(FIRST), row(1))], pages("pages"))
    wrapper.save("site.json")
    unweave.extract(wrapper, list(markups)[1:]).save("before.jsonl")


def gives(page, record):
    return lambda _: unweave.load(WRAPPER).extract(Path(page)) == record


def has_every_record(count):
    return sorted(record["code"] for record in lines(RECORDS)) == sorted(row(n + 1)["code"] for n in range(count))


IS_RIGHT = {
    "examples": gives(UNLABELLED, row(7)),
    "fields": gives(UNLABELLED, row(7)),
    "discover": lambda count: len(unweave.load(WRAPPER).extract(Path("list/all.html"))["rows"]) == count,
    "knowledge": gives(UNLABELLED, row(7)),
    "extract": has_every_record,
    "check": lambda _: {field["status"] for field in json.loads(Path(WRAPPER).read_text())["fields"]} == {"healthy"},
    "repair": gives("redesign/7.html", row(7)),
    "export": lambda _: "def extract_record" in Path(CODE).read_text("utf8"),
    "edit": gives(UNLABELLED, row(7) | {"price": 7.0}),
    "changes": lambda _: [(change["_change"], change["code"]) for change in lines(RECORDS)] == [("added", "C-7")],
    "crawl": has_every_record,
}


def save_health(fields):
    Path(WRAPPER).write_text(json.dumps({"fields": fields}))


@contextmanager
def python():
    def site():
        return unweave.load("site.json")

    yield {
        "examples": lambda: unweave.learn([unweave.Example(Path(FIRST), row(1))], pages("pages")).save(WRAPPER),
        "fields": lambda: unweave.learn_from_fields(pages("pages"), FIELDS).save(WRAPPER),
        "discover": lambda: unweave.discover(pages("list")).save(WRAPPER),
        "knowledge": lambda: unweave.learn_from_knowledge(pages("pages"), "catalogue.csv").save(WRAPPER),
        "extract": lambda: unweave.extract("site.json", "pages").save(RECORDS),
        "check": lambda: save_health([{"status": field.status} for field in site().check(pages("pages")).fields]),
        "repair": lambda: unweave.repair(site(), pages("redesign"), lines("before.jsonl")).save(WRAPPER),
        "export": lambda: Path(CODE).write_text(unweave.export(site(), pages("pages")).code, "utf8"),
        "edit": lambda: set_type(site(), "price", "money", pages("pages")).save(WRAPPER),
        "changes": lambda: list(unweave.extract(site(), "pages", since="before.jsonl", key="code", changes=RECORDS)),
        "crawl": lambda: unweave.crawl("site.json", Path("sitemap.txt").read_text(), delay=0).save(RECORDS),
    }


@contextmanager
def command_line():
    def command(words, *more):
        return lambda: subprocess.run([*UNWEAVE, *words.split(), *more], check=True, capture_output=True).stdout

    yield {
        "examples": command(f"learn {FIRST} pages -o {WRAPPER}", *map("=".join, row(1).items())),
        "fields": command(f"learn pages -o {WRAPPER} --fields", FIELDS),
        "discover": command(f"discover list -o {WRAPPER}"),
        "knowledge": command(f"learn pages --knowledge catalogue.csv -o {WRAPPER}"),
        "extract": command(f"extract site.json pages -o {RECORDS}"),
        "check": lambda: Path(WRAPPER).write_bytes(command("check site.json pages --json")()),
        "repair": command(f"repair site.json redesign --known before.jsonl -o {WRAPPER}"),
        "export": command(f"export site.json pages -o {CODE}"),
        "edit": command(f"edit site.json pages --type price=money -o {WRAPPER}"),
        "changes": command(f"extract site.json pages --since before.jsonl --key code --changes {RECORDS}"),
        "crawl": command(f"crawl site.json --delay 0 -o {RECORDS}", Path("sitemap.txt").read_text()),
    }


@contextmanager
def agent():
    server = StdioServerParameters(command=UNWEAVE[0], args=[*UNWEAVE[1:], "mcp", os.getcwd()])
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(server)) as client:

        def tool(name, **arguments):
            def call():
                result = portal.call(client.call_tool, name, arguments)
                assert not result.is_error, result.content[0].text
                return result.content[0].text

            return call

        yield {
            "examples": tool("learn", pages="pages", examples=[{"page": FIRST, "values": row(1)}], output=WRAPPER),
            "fields": tool("learn", pages="pages", fields=FIELDS, output=WRAPPER),
            "discover": tool("discover", pages="list", output=WRAPPER),
            "extract": tool("extract", wrapper="site.json", pages="pages", output=RECORDS),
            "check": lambda: Path(WRAPPER).write_text(tool("check", wrapper="site.json", pages="pages")()),
            "repair": tool("repair", wrapper="site.json", pages="redesign", known="before.jsonl", output=WRAPPER),
        }


class Studio:
    """Each job's calls, as the front end makes them."""

    def __init__(self, server):
        self.server = server

    def download(self, path, format, origin="labels"):
        Path(path).write_bytes(self.server.post("export", origin=origin, format=format).raise_for_status().content)

    def examples(self):
        for name, value in row(1).items():
            self.server.label(FIRST, name, value)
        self.download(WRAPPER, "wrapper")

    def fields(self):
        self.server.edit(FIRST, "ask", fields=FIELDS, unit="page")
        self.download(WRAPPER, "wrapper")

    def discover(self):
        shown = self.server.call("discover", page="pages/all.html", pick=0)
        columns = [(column["path"], column["name"]) for column in shown["columns"]]
        self.server.edit("pages/all.html", "keep", proposal=shown["number"], columns=columns)
        self.download(WRAPPER, "wrapper")

    def knowledge(self):
        """It also marks every page's facts, which the other interfaces leave to `extract`."""
        upload = {"batch": "b", "name": "catalogue.csv"}
        self.server.http.post("/api/upload", params=upload, content=Path("catalogue.csv").read_bytes())
        self.server.call("knowledge/file", **upload)
        self.server.call("knowledge/run")
        self.download(WRAPPER, "wrapper", "knowledge")

    def extract(self):
        self.download(RECORDS, "jsonl")

    def check(self):
        self.extract()  # waits for the last page
        save_health(self.server.call("table", query={"facets": True})["health"])

    def edit(self):
        self.server.edit(FIRST, "reshape", old=["price"], path=["price"], many=False, type="money")
        self.download(WRAPPER, "wrapper")


def timed(job, work, count):
    for path in (WRAPPER, RECORDS, CODE):
        Path(path).unlink(missing_ok=True)
    start = time.perf_counter()
    work()
    seconds = time.perf_counter() - start
    assert IS_RIGHT[job](count), job
    return seconds


def timed_in_studio(job, count):
    with TemporaryDirectory() as project:
        shutil.copytree("list" if job == "discover" else "pages", Path(project, "pages"))
        if job in ("extract", "check", "edit"):
            shutil.copy("site.json", Path(project, "wrapper.json"))
        with running(project) as (_, server):
            server.call("project")
            return timed(job, getattr(Studio(server), job), count)


def measure(jobs, count, rounds):
    """Seconds, by job and interface."""
    times = {}
    with TemporaryDirectory() as folder, chdir(folder), serving() as start:
        make_shop(count, start())
        for name, interface in (("Python", python), ("Command line", command_line), ("Agent", agent)):
            with interface() as offered:
                for job in (job for job in jobs if job in offered):
                    times[job, name] = min(timed(job, offered[job], count) for _ in range(rounds))
        for job in (job for job in jobs if hasattr(Studio, job)):
            times[job, "Studio"] = min(timed_in_studio(job, count) for _ in range(rounds))
    return times


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("jobs", nargs="*", metavar="JOB", help=f"of {', '.join(IS_RIGHT)}; by default, all")
    parser.add_argument("--rounds", type=int, default=2)
    arguments = parser.parse_args()
    jobs = arguments.jobs or list(IS_RIGHT)
    small, large = (measure(jobs, count, arguments.rounds) for count in (PAGES, 10 * PAGES))
    names = list(dict.fromkeys(name for _, name in small))
    print(
        f"Seconds for {PAGES} pages / for {10 * PAGES:,}\n\n| Job | {' | '.join(names)} |\n|---|{'---|' * len(names)}"
    )
    for job in jobs:
        cells = (f"{small[job, name]:.2f} / {large[job, name]:.2f}" if (job, name) in small else "" for name in names)
        print(f"| {job} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()

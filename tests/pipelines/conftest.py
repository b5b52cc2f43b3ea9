import shutil
import subprocess
import sys

import pytest
from click.testing import CliRunner
from loopback import SHOP, serving
from packing import PAGES

import unweave
from unweave.api.examples import read_examples
from unweave.cli import main


@pytest.fixture(scope="session")
def book():
    return unweave.learn(read_examples(SHOP / "examples.jsonl"))


@pytest.fixture(scope="session")
def books(book):
    records = [book.extract(page) for page in PAGES.values()]
    assert all(record["title"] and record["editions"] for record in records)
    return records


@pytest.fixture
def here(tmp_path, monkeypatch, book):
    """The working folder: a copy of the bookshop, with its wrapper as book.json."""
    shutil.copytree(SHOP, tmp_path, dirs_exist_ok=True)
    book.save(tmp_path / "book.json")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def many(here):
    """The folder many/, whose page n has the title "Book n"."""
    (here / "many").mkdir()
    pages = list(PAGES.values())
    for number in range(600):
        page = pages[number % len(pages)].replace(b'"book-title">', b'"book-title">Book %d<!--' % number)
        (here / f"many/{number}.html").write_bytes(page.replace(b"</h1>", b"--></h1>"))
    return [f"Book {number}" for number in range(600)]


@pytest.fixture
def run(here):
    return lambda *arguments, **how: CliRunner().invoke(main, arguments, catch_exceptions=False, **how)


@pytest.fixture
def start(here):
    """Start the command as a process in a group of its own."""
    started = []

    def popen(*arguments, **how):
        how = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | how
        started.append(subprocess.Popen([sys.executable, "-m", "unweave", *arguments], start_new_session=True, **how))
        return started[-1]

    yield popen
    for process in started:
        process.kill()
        process.wait()


@pytest.fixture
def serve():
    with serving() as start_shop:
        yield start_shop


@pytest.fixture
def shop(serve):
    return serve()

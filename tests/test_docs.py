"""The manual's examples run, its links lead somewhere, and it names every command and public name."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from shop import BOOKSHOP

import unweave
from unweave.cli import COMMANDS, main

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^```(python|console)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def commands(block):
    return re.findall(r"^\$ (.*)", block.replace("\\\n", " "), re.MULTILINE)


@pytest.mark.parametrize("page", [page for page in PAGES if BLOCK.search(page.read_text("utf8"))], ids=lambda p: p.name)
def test_examples_run(page, tmp_path, monkeypatch):
    """In order, in a copy of the example site. A command that is meant to fail ends with `# exits 1`."""
    monkeypatch.chdir(shutil.copytree(BOOKSHOP, tmp_path / "bookshop"))
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    names = {"__name__": "__main__"}
    for language, block in BLOCK.findall(page.read_text("utf8")):
        if language == "python":
            exec(compile(block, str(page), "exec"), names)
        for command in commands(block) if language == "console" else ():
            done = subprocess.run(command, shell=True, capture_output=True, text=True, stdin=subprocess.DEVNULL)
            assert done.returncode == command.endswith("# exits 1"), f"{command}\n{done.stderr}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    links = re.findall(r"\]\((?!http|#)([^)#\s]+)", re.sub(r"(?s)```.*?```|`[^`]*`", "", page.read_text("utf8")))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_reference_names_every_command_option_and_public_name():
    reference = (ROOT / "docs" / "reference.md").read_text("utf8")
    options = {max(option.opts, key=len) for name in COMMANDS for option in main.get_command(None, name).params}
    wanted = [*(f"`{name}" for name in (*COMMANDS, *unweave.__all__)), *(o for o in options if o.startswith("--"))]
    assert [name for name in wanted if name not in reference] == []

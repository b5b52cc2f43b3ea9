"""Runs the examples on one page of the manual, in order, in the working folder: python manual.py PAGE

A command that is meant to fail ends with `# exits 1`.
"""

import re
import subprocess
import sys
from pathlib import Path

BLOCK = re.compile(r"^```(python|console)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def run(page):
    names = {"__name__": "__main__"}
    for language, block in BLOCK.findall(page.read_text("utf8")):
        if language == "python":
            exec(compile(block, str(page), "exec"), names)
            continue
        for command in re.findall(r"^\$ (.*)", block.replace("\\\n", " "), re.MULTILINE):
            done = subprocess.run(command, shell=True, capture_output=True, text=True, stdin=subprocess.DEVNULL)
            assert done.returncode == command.endswith("# exits 1"), f"{command}\n{done.stderr}"


if __name__ == "__main__":
    run(Path(sys.argv[1]))

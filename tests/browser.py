"""The browser that the tests drive. Run as a script, it finds Chromium or installs it."""

import os
import shutil
import subprocess
import sys

from unweave.errors import UnweaveError
from unweave.sources.chromium import SETTING, find_chromium

# Whatever a page names, nothing but the tests' own servers can be reached.
OFFLINE = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]


def launch(playwright):
    return playwright.chromium.launch(executable_path=find_chromium(playwright), args=OFFLINE)


def install_commands():
    if shutil.which("apt-get") and os.geteuid() == 0:
        return [["apt-get", "update"], ["apt-get", "install", "--yes", "--no-install-recommends", "chromium"]]
    return [[sys.executable, "-m", "playwright", "install", "chromium"]]


def ensure_chromium():
    try:
        return find_chromium()
    except UnweaveError:
        if os.environ.get(SETTING):
            raise
    for command in install_commands():
        print("Installing Chromium:", *command, file=sys.stderr)
        subprocess.run(command, env=os.environ | {"DEBIAN_FRONTEND": "noninteractive"}, check=False)
    return find_chromium()


if __name__ == "__main__":
    try:
        print("The browser tests use", ensure_chromium())
    except UnweaveError as error:
        sys.exit(f"The tests need a browser. {error}")

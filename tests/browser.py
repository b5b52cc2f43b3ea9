"""The browser that the tests drive. Run as a script, it finds Chromium or installs it."""

import os
import shutil
import subprocess
import sys
from contextlib import suppress

from unweave.errors import UnweaveError
from unweave.sources.chromium import SETTING, find_chromium

# Whatever a page names, nothing but the tests' own servers can be reached.
OFFLINE = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]


def launch(playwright):
    return playwright.chromium.launch(executable_path=find_chromium(playwright), args=OFFLINE)


def ways_to_install():
    """Debian's package where it can be had, since it brings its libraries; else Playwright's own build."""
    playwright = [sys.executable, "-m", "playwright", "install", "chromium"]
    if not shutil.which("apt-get") or os.geteuid() != 0:
        return [[playwright]]
    debian = [["apt-get", "update"], ["apt-get", "install", "--yes", "--no-install-recommends", "chromium"]]
    return [debian, [[*playwright, "--with-deps"]]]


def ensure_chromium():
    for commands in [] if os.environ.get(SETTING) else ways_to_install():
        with suppress(UnweaveError):
            return find_chromium()
        for command in commands:
            print("Installing Chromium:", *command, file=sys.stderr)
            subprocess.run(command, env=os.environ | {"DEBIAN_FRONTEND": "noninteractive"}, check=False)
    return find_chromium()


if __name__ == "__main__":
    try:
        print("The browser tests use", ensure_chromium())
    except UnweaveError as error:
        sys.exit(f"The tests need a browser. {error}")

"""Finding a browser."""

import os
import shutil
from typing import TYPE_CHECKING

from unweave.errors import UnweaveError
from unweave.extras import require

if TYPE_CHECKING:
    from playwright.sync_api import Playwright

SETTING = "UNWEAVE_CHROMIUM"
_PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge")


def find_chromium(playwright: "Playwright | None" = None) -> str:
    """The program that the setting names, or one on PATH, or Playwright's own. Pass Playwright if it is running."""
    if setting := os.environ.get(SETTING):
        if program := shutil.which(setting):
            return program
        raise UnweaveError(f"{SETTING} is {setting}, which is not a program. Correct the setting, or remove it.")
    program = next(filter(None, map(shutil.which, _PROGRAMS)), None) or _playwrights_own(playwright)
    if not os.path.exists(program):
        raise UnweaveError(f"Chromium was not found. Run `playwright install chromium`, or give its path in {SETTING}.")
    return program


def _playwrights_own(playwright: "Playwright | None") -> str:
    if playwright is not None:
        return playwright.chromium.executable_path
    require("playwright", "render", "Running a browser")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as started:
        return started.chromium.executable_path

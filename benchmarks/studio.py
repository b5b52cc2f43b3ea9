"""The studio's speed, in real Chromium.

Click to preview: on each site, the first example's values are clicked one by one, each as a new field. The time runs in
the browser, from the click on "Add field" until the page's boxes and the live table show the newly learned wrapper.

Opening: `unweave studio` is started on a project of the largest site with its examples. The times run from the start
of the process until the first page is shown with its labels, and until the table has every page.

    python benchmarks/studio.py CORPUS [--sites N]
"""

import argparse
import json
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Error, sync_playwright

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from browser import launch
from studio_user import User, serving

SUITES = ("detail", "lists", "recipes", "wien")
TIME_NEXT_CLICK = """() => {
  window.timed = new Promise((resolve) => addEventListener("click", (click) => {
    const preview = document.getElementById("preview");
    const before = preview.dataset.revision;
    const stop = () => resolve(performance.now() - click.timeStamp);
    new MutationObserver(() => {
      if (preview.dataset.revision !== before) requestAnimationFrame(stop);
    }).observe(preview, { attributes: true });
  }, { once: true, capture: true }));
}"""


def clicks_of(record):
    """A name, a shape and the first words of a value, for each field and each column of the first row."""
    for name, value in record.items():
        first = value[0] if value and isinstance(value, list) else value
        if isinstance(first, dict):
            yield from ((column, "In rows", words) for column, _, words in clicks_of(first))
        elif isinstance(first, str) and not name.startswith("_"):
            yield name, "A list" if isinstance(value, list) else "Once", " ".join(first.split()[:3])


def time_clicks(browser, site, scratch):
    shutil.copytree(site / "pages", scratch / "pages")
    example = json.loads((site / "examples.jsonl").read_text("utf-8").splitlines()[0])
    times = []
    with serving(scratch) as studio, browser.new_page(viewport={"width": 1400, "height": 860}) as window:
        window.add_init_script(f"sessionStorage.setItem('page', {json.dumps(example['_page'])})")
        user = User(window, studio.address)
        for name, shape, words in clicks_of(example):
            try:
                user.click(words)
            except Error:  # the value is in an attribute, hidden, or split by tags
                continue
            if user.popover.get_by_label("Field name").count():
                user.popover.get_by_label("Field name").fill(name)
                user.press(shape, user.popover)
                window.evaluate(TIME_NEXT_CLICK)
                user.press("Add field", user.popover)
                times.append(window.evaluate("window.timed"))
            user.key("Escape")
    return times


def time_opening(browser, site, scratch):
    shutil.copytree(site / "pages", scratch / "pages")
    shutil.copy(site / "examples.jsonl", scratch)
    command = [sys.executable, "-m", "unweave", "studio", str(scratch), "--no-browser"]
    with browser.new_page() as window:
        start = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
            try:
                User(window, server.stdout.readline().strip()).sees_page()
                window.locator("#preview td").first.wait_for()
                shown = time.perf_counter() - start
                window.locator("#preview .toolbar", has_not_text="Reading").wait_for(timeout=300_000)
                return shown, time.perf_counter() - start
            finally:
                server.terminate()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--sites", type=int, default=10, help="how many of each suite")
    arguments = parser.parse_args()
    everything = []
    with sync_playwright() as playwright, launch(playwright) as browser:
        for suite in SUITES:
            sites = sorted(file.parent for file in (arguments.corpus / suite).glob("*/examples.jsonl"))
            times = []
            for site in sites[:: max(len(sites) // arguments.sites, 1)][: arguments.sites]:
                with TemporaryDirectory() as scratch:
                    times += time_clicks(browser, site, Path(scratch))
            print(
                f"{suite:8} {len(times):4} clicks, median {statistics.median(times):4.0f} ms, worst {max(times):.0f} ms"
            )
            everything += times
        print(f"{'all':8} {len(everything):4} clicks, median {statistics.median(everything):4.0f} ms")
        sizes = {folder.parent: len(list(folder.iterdir())) for folder in arguments.corpus.glob("detail/*/pages")}
        largest = max(sizes, key=sizes.get)
        with TemporaryDirectory() as scratch:
            shown, filled = time_opening(browser, largest, Path(scratch))
        print(
            f"{sizes[largest]:,} pages: the first is shown after {shown:.1f} s, the table is full after {filled:.1f} s"
        )


if __name__ == "__main__":
    main()

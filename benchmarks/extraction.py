"""Extraction from bytes to record on one core, beside hand-written scrapers in Parsel and frostwork.

    python benchmarks/extraction.py CORPUS

Needs `pip install frostwork`. For the two large sites the scrapers are in rivals.py. For each other site
one is made from the learned wrapper, to read the same places. A ratio above 1 means that unweave is faster.
"format 1" is the same wrapper on the whole tree, which is how one from the first release runs.
"""

import sys
from pathlib import Path
from statistics import geometric_mean, median

import turbohtml
from corpus import examples, seconds_a_page, sites, sources
from rivals import HAND_WRITTEN, rows_with_parsel, translated, with_frostwork, with_parsel

import unweave


def main(corpus):
    ratios = []
    for name, scraper in HAND_WRITTEN.items():
        site = Path(corpus) / "detail" / name
        wrapper, pages = unweave.learn(examples(site)), sources(site, 200)
        scrapers = {
            "unweave": lambda source, wrapper=wrapper: wrapper.extract(unweave.Page(source)),
            "format 1": lambda source, wrapper=wrapper: wrapper.read(unweave.Page(source)).record,
            "frostwork": with_frostwork(*scraper),
            "parsel": with_parsel(*scraper),
            "bare parse": lambda source: turbohtml.parse(source, detect_encoding=True, positions=False),
        }
        same = sum(scrapers["unweave"](page) == scrapers["frostwork"](page) for page in pages)
        times = seconds_a_page(scrapers, pages, rounds=7)
        ratios.append(times["frostwork"] / times["unweave"])
        shown = (f"{who} {time * 1e6:.0f} µs ({time / times['unweave']:.2f}x)" for who, time in times.items())
        print(f"{name}: {', '.join(shown)}; same record as frostwork on {same} of {len(pages)} pages")
    ratios += [race(corpus, suite, "frostwork") for suite in ("recipes", "shops")]
    print(f"against frostwork, the four groups alike: {geometric_mean(ratios):.2f}x")
    race(corpus, "lists", "parsel")


def race(corpus, suite, rival):
    rows = []
    for site in sites(corpus, suite):
        wrapper, pages = unweave.learn(examples(site)), sources(site)
        scrapers = {
            "unweave": lambda source, wrapper=wrapper: wrapper.extract(unweave.Page(source)),
            rival: rows_with_parsel(wrapper) if suite == "lists" else with_frostwork(*translated(wrapper, pages[0])),
        }
        if scrapers[rival]:
            times = seconds_a_page(scrapers, (pages * 20)[:20], rounds=5)
            rows.append((times[rival] / times["unweave"], times["unweave"], times[rival]))
    mean = geometric_mean(ratio for ratio, _, _ in rows)
    ours, theirs = (median(row[column] for row in rows) * 1e6 for column in (1, 2))
    print(
        f"{suite}, {len(rows)} sites: median unweave {ours:.0f} µs, {rival} {theirs:.0f} µs; geometric mean {mean:.2f}x"
    )
    return mean


if __name__ == "__main__":
    main(sys.argv[1])

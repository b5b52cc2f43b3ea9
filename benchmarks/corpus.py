"""What the benchmarks share: reading the corpus, and timing."""

import json
import time
from pathlib import Path

import unweave


def records(site, name):
    """The (path, record) pairs of a site's examples or truth."""
    lines = (Path(site) / f"{name}.jsonl").read_text("utf8").split("\n")
    return [(Path(site) / record.pop("_page"), record) for record in map(json.loads, filter(None, lines))]


def page_at(path):
    return unweave.Page(path.read_bytes(), name=path.name)


def examples(site):
    return [unweave.Example(page_at(path), record) for path, record in records(site, "examples")]


def sites(corpus, suite):
    return [path.parent for path in sorted(Path(corpus).glob(f"{suite}/*/examples.jsonl"))]


def sources(site, most=None):
    return [path.read_bytes() for path in sorted(Path(site).glob("pages/*"))[:most]]


def seconds_a_page(scrapers, pages, rounds):
    """For each scraper, its best processor time for one page. They take turns, so that noise hits all alike."""
    best = dict.fromkeys(scrapers, float("inf"))
    for _ in range(rounds):
        for name, scrape in scrapers.items():
            start = time.process_time()
            for page in pages:
                scrape(page)
            best[name] = min(best[name], (time.process_time() - start) / len(pages))
    return best

"""False alarms, repair after seeded redesigns, the choice of pages to label, and the cost of the check.

python benchmarks/upkeep.py CORPUS [alarms] [redesigns] [labelling] [cost]
"""

import random
import sys
from pathlib import Path
from statistics import mean

from corpus import examples, page_at, records, seconds_a_page, sites, sources
from redesigns import CHANGES

import unweave
from unweave.wrapper.health import Monitor

SWAPPED = {"book-booksamillion": ("title", "publisher"), "michelin": ("name", "city")}
PAGES = 200


def truth_of(site, most=PAGES):
    return [(page_at(path), record) for path, record in (records(site, "examples") + records(site, "truth"))[:most]]


def f1s(wrapper, truth):
    return {name: score.f1 for name, score in unweave.score(wrapper, ((p.copy(), r) for p, r in truth)).items()}


def alarms(corpus):
    """Each site's wrapper is checked on the pages that it was not learned from."""
    for suite in ("detail", "recipes", "lists"):
        right = broken = suspect = 0
        for site in sites(corpus, suite):
            wrapper = unweave.learn(examples(site))
            truth = [(page_at(path), record) for path, record in records(site, "truth")]
            report = wrapper.check(page for page, _ in truth)
            correct = {name for name, f1 in f1s(wrapper, truth).items() if f1 >= 0.99}
            right += len(correct)
            broken += len(correct.intersection(report.broken))
            suspect += len(correct.intersection(report.suspect))
        print(f"{suite}: of {right} correct fields, {broken} flagged as broken and {suspect} as suspect")


def redesigned(wrapper, page, changes, seed, swapped):
    page = page.copy()
    matches = wrapper.read(page).matches
    mentions = [match.mention for name in swapped for match in matches[name][:1]]
    for change in changes:
        change(page, seed, mentions if len(mentions) == 2 else [])
    return unweave.Page(page.tree.html, name=page.name)


def with_stale_values(known, chooser):
    """A fifth of the values are some other record's."""
    return [{k: chooser.choice(known)[k] if chooser.random() < 0.2 else v for k, v in one.items()} for one in known]


def redesigns(corpus):
    """The wrapper has run on the old site, and a quarter of its records are kept, shuffled and without addresses."""
    for name, swapped in SWAPPED.items():
        site = Path(corpus) / "detail" / name
        old = truth_of(site)
        wrapper = unweave.learn(examples(site), [page.copy() for page, _ in old])
        for title, changes in CHANGES.items():
            broken = flagged = intact_flagged = 0
            repaired = []
            for seed in range(3):
                chooser = random.Random(seed)
                new = [(redesigned(wrapper, page, changes, seed, swapped), record) for page, record in old]
                pages = [page for page, _ in new]
                forced = f1s(unweave.Wrapper(wrapper.fields), new)
                failing, report = {field for field, f1 in forced.items() if f1 < 0.5}, wrapper.check(pages)
                broken, flagged = broken + len(failing), flagged + len(failing.intersection(report.broken))
                intact_flagged += sum(forced[field] > 0.95 for field in report.broken)
                known = [wrapper.extract(page.copy()) for page, _ in chooser.sample(old, len(old) // 4)]
                mended = unweave.repair(wrapper, pages, with_stale_values(known, chooser))
                repaired.append(mean(f1s(mended, new).values()))
            print(
                f"{name}, {title}: {flagged} of {broken} broken fields flagged, {intact_flagged} intact ones; "
                f"repaired F1 {mean(repaired):.3f}, at worst {min(repaired):.3f}"
            )


def labelling(corpus):
    """From each of four first pages, two more are labelled: the most doubtful ones, or any. Judged on all pages."""
    results = {"one page": [], "by doubt": [], "at random": []}
    for site in sites(corpus, "detail"):
        truth = truth_of(site, 60)
        for first in range(4):
            fields = [name for name, value in truth[first][1].items() if value]
            pool = {page: {name: record.get(name) for name in fields} for page, record in truth}
            start = [truth[first][0]]

            def learn(chosen, pool=pool):
                return unweave.learn([unweave.Example(page, pool[page]) for page in chosen], method="selector")

            def quality(chosen, pool=pool, learn=learn):
                try:
                    return mean(f1s(learn(chosen), pool.items()).values())
                except unweave.LearningError:
                    return 0.0

            chosen = list(start)
            for _ in range(2):
                rest = [page for page in pool if page not in chosen]
                doubts = unweave.rank_pages(learn(chosen), rest)
                chosen.append(doubts[0].page if doubts else rest[0])
            others = [page for page in pool if page not in start]
            results["one page"].append(quality(start))
            results["by doubt"].append(quality(chosen))
            results["at random"].append(mean(quality(start + random.Random(n).sample(others, 2)) for n in range(4)))
    print("F1:", ", ".join(f"{name} {mean(scores):.4f}" for name, scores in results.items()))


def cost(corpus):
    for name in SWAPPED:
        site = Path(corpus) / "detail" / name
        wrapper, pages = unweave.learn(examples(site)), sources(site)
        readings = [wrapper.skim(page) for page in pages]

        def watch(readings, wrapper=wrapper):
            monitor = Monitor(wrapper.fields)
            for reading in readings:
                monitor.add(reading)
            monitor.report()

        checking = seconds_a_page({"check": watch}, [readings], 5)["check"] / len(pages)
        extracting = seconds_a_page({"extract": wrapper.extract}, pages, 3)["extract"]
        print(f"{name}: the check takes {checking * 1e6:.1f} µs a page, {checking / extracting:.1%} of extraction")


if __name__ == "__main__":
    for part in sys.argv[2:] or ("alarms", "redesigns", "labelling", "cost"):
        globals()[part](sys.argv[1])

"""Learning time from bytes to wrapper on one core, beside AutoScraper's on the same examples.

python -m venv RIVAL && RIVAL/bin/pip install autoscraper 'beautifulsoup4==4.12.*' 'lxml==5.*'
python benchmarks/learning.py CORPUS RIVAL/bin/python [SUITE...]

The two take turns. Each site counts with its best of three rounds. Each round has new processes, so no cache
is warm.
"""

import json
import subprocess
import sys
from statistics import median

from corpus import records, sites

AUTOSCRAPER = """
import json, sys, time
from autoscraper import AutoScraper

for line in sys.stdin:
    given = [(open(path, "rb").read(), wanted) for path, _, wanted in json.loads(line)]
    start, scraper = time.process_time(), AutoScraper()
    for source, wanted in given:
        scraper.build(html=source.decode(errors="replace"), wanted_dict=wanted, update=True)
    print(time.process_time() - start, flush=True)
"""
UNWEAVE = """
import json, sys, time
import unweave

unweave.learn([unweave.Example("<p>Imports are done before the timing starts.</p>", {"first": "Imports"})])
for line in sys.stdin:
    given = [(open(path, "rb").read(), record) for path, record, _ in json.loads(line)]
    start = time.process_time()
    unweave.learn([unweave.Example(unweave.Page(source), record) for source, record in given])
    print(time.process_time() - start, flush=True)
"""


def wanted(record):
    """AutoScraper takes a list of values for each field, and has no rows."""
    values = {}
    for name, value in record.items():
        for item in value if isinstance(value, list) else [value]:
            for key, found in (wanted(item) if isinstance(item, dict) else {name: [item] * bool(item)}).items():
                values.setdefault(key, []).extend(found)
    return values


def one_round(jobs, python):
    """For each job, the seconds of unweave and of AutoScraper."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with (
        subprocess.Popen([sys.executable, "-c", UNWEAVE], **pipes) as ours,
        subprocess.Popen([python, "-c", AUTOSCRAPER], **pipes) as rival,
    ):
        return [[seconds(job, learner) for learner in (ours, rival)] for job in jobs]


def seconds(job, learner):
    print(json.dumps(job), file=learner.stdin, flush=True)
    return float(learner.stdout.readline())


def main(corpus, python, *suites):
    for suite in suites or ("detail", "recipes", "lists"):
        examples = (records(site, "examples") for site in sites(corpus, suite))
        jobs = [[(str(path), record, wanted(record)) for path, record in given] for given in examples]
        rounds = [one_round(jobs, python) for _ in range(3)]
        best = [list(map(min, *times)) for times in zip(*rounds)]
        (ours, theirs), worst = map(median, zip(*best)), max(best)[0]
        print(f"{suite}: median {ours:.3f} s, AutoScraper {theirs:.3f} s ({theirs / ours:.2f}x); worst {worst:.1f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])

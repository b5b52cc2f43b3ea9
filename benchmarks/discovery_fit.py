"""Fit the two tables of the alignment teacher. Both use only the sites that are not held out for judging names.

    python benchmarks/discovery_fit.py CORPUS weights    WEIGHTS, in teachers/alignment/similarity.py
    python benchmarks/discovery_fit.py CORPUS rates      SUCCESS_RATES, in teachers/alignment/naming.py
    python benchmarks/discovery_fit.py CORPUS unjudged   the proposals that have no verdict yet

weights  Records are aligned by shifting under every mix of the five similarities, in steps of 0.1 and with none left
         out. The mix wins that best agrees with the corpus on which pairs of units are in one column.
rates    How often each cue proposed a name that a user would keep. The verdicts in discovery_names.json are
         model-labelled, by site, column number and name. Some cues are rare in the corpus, so each starts from a stated
         belief that weighs as much as five verdicts.
"""

import json
import sys
from collections import Counter
from itertools import product

import numpy as np
from corpus import page_at, records
from discovery import VERDICTS, bare, held_out, list_sites

from unweave.teachers.alignment.evidence import AnnotatorInput
from unweave.teachers.alignment.forms import local_schema
from unweave.teachers.alignment.naming import SUCCESS_RATES, votes
from unweave.teachers.alignment.reading import UnitReader
from unweave.teachers.alignment.repeats import gather_lists
from unweave.teachers.alignment.shifting import shift
from unweave.teachers.alignment.similarity import Similarities, similarities
from unweave.teachers.alignment.survey import Survey
from unweave.teachers.alignment.table import align

BELIEF_WEIGHT = 5
USUAL_BELIEF = 0.7
BELIEFS = {
    "given": 0.95,
    "header": 0.99,
    "label": 0.95,
    "prefix": 0.95,
    "field": 0.85,
    "itemprop": 0.85,
    "json-ld": 0.8,
    "person": 0.5,
}
"""What a page says outright is believed more than what is guessed."""


def fitting_sites(corpus):
    return [site for site in list_sites(corpus) if site not in held_out(corpus)]


def known_units(path, record):
    """A page's five similarities, its records' lengths, and each unit's column in the corpus, where that is clear."""
    pages = [page_at(path)]
    found = Survey(pages).lists[0].records[:15]
    columns = {}
    for at, cell in ((at, bare(cell)) for row in record["rows"] for at, cell in enumerate(row) if bare(cell)):
        columns[cell] = at if columns.get(cell, at) == at else None
    reader = UnitReader(pages, found)
    rows = gather_lists([[unit for unit in reader.units(each) if unit.kind == "text"] for each in found])
    truth = [columns.get(bare(unit.text)) for row in rows for unit in row]
    return np.stack(similarities(pages, rows), axis=-1), [len(row) for row in rows], truth


def pair_f1(groups, truth):
    def pairs(keys):
        return sum(count * (count - 1) for count in Counter(keys).values())

    placed = [(number, truth[unit]) for number, group in enumerate(groups) for unit in group.values()]
    placed = [(number, column) for number, column in placed if column is not None]
    either = pairs(number for number, _ in placed) + pairs(column for _, column in placed)
    return 2 * pairs(placed) / either if either else 1


def fit_weights(corpus):
    pages = [known_units(*page) for site in fitting_sites(corpus) for page in records(site, "units")[:2]]
    mixes = [np.array([*steps, 10 - sum(steps)]) / 10 for steps in product(range(1, 7), repeat=4) if sum(steps) < 10]
    scores = [np.mean([pair_f1(shift(five @ mix, lengths), truth) for five, lengths, truth in pages]) for mix in mixes]
    for number in np.argsort(scores)[:-4:-1]:
        print(Similarities(*mixes[number].tolist()), f"pair F1 {scores[number]:.3f}")


def proposals(corpus):
    """Each proposal, with its site, its key among the verdicts, and its column."""
    for site in fitting_sites(corpus):
        pages = [page_at(path) for path, _ in records(site, "units")]
        columns = align(pages, Survey(pages).lists[0].records).columns
        evidence = AnnotatorInput(pages, columns, local_schema(pages))
        for number, column in enumerate(columns):
            yield from ((vote, site.name, f"{number}:{vote.name}", column) for vote in votes(column, evidence))


def verdict_on(site, key):
    known = json.loads(VERDICTS.read_text("utf8"))["proposals"].get(site, {})
    return next((verdict for verdict, keys in known.items() if key in keys.split()), None)


def fit_rates(corpus):
    counts = Counter((vote.annotator, vote.cue, verdict_on(site, key)) for vote, site, key, _ in proposals(corpus))
    for annotator, cue in SUCCESS_RATES:
        kept, changed = counts[annotator, cue, "keep"], counts[annotator, cue, "change"]
        rate = (kept + BELIEF_WEIGHT * BELIEFS.get(cue, USUAL_BELIEF)) / (kept + changed + BELIEF_WEIGHT)
        print(f'    ("{annotator}", "{cue}"): {rate:.2f},  # {kept} of {kept + changed}')


def show_unjudged(corpus):
    waiting = {}
    for _, site, key, column in proposals(corpus):
        if verdict_on(site, key) is None:
            waiting.setdefault((site, column), {})[key] = None
    for (site, column), keys in waiting.items():
        print(site, *keys, [text[:30] for text in dict.fromkeys(column.texts)][:2])


if __name__ == "__main__":
    tasks = {"weights": fit_weights, "rates": fit_rates, "unjudged": show_unjudged}
    if len(sys.argv) != 3 or sys.argv[2] not in tasks:
        sys.exit(__doc__)
    tasks[sys.argv[2]](sys.argv[1])

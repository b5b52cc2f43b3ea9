"""What `discover` finds with no examples.

    python benchmarks/discovery.py CORPUS [records] [padding] [names] [detail] [speed] [scale]

records  Record F1 and aligned cells on the sites of CORPUS/lists that have units.jsonl: from all of a site's pages;
         and from each single page, judged on the pages that the wrapper did not see. A row is found if its values
         hold half of the true row's varying text. A cell is aligned if the column that has most of its like gives it,
         or at least half of it, or at most twice as much. Both are averaged over sites.
padding  The share of columns that are empty, constant, or copies of another. A line that is kept whole beside its
         pieces counts as a copy.
names    The share of columns with a name that a user would keep, on the 30 sites that play no part in measuring the
         annotators' rates. The verdicts in discovery_names.json are model-labelled; a name without one counts as bad.
         Faults that these sites showed have been fixed, so expect a little less of unseen sites.
detail   The share of the labelled fields of CORPUS/detail that some discovered field gives, on 70% of up to 30 pages.
speed    Processor seconds to discover a site's wrapper from its pages' bytes.
scale    The same for a table of 1,000 rows and one of 10,000.
"""

import json
import sys
import time
from collections import Counter
from functools import cache
from pathlib import Path
from statistics import mean, median

from corpus import page_at, records, sites

import unweave

VERDICTS = Path(__file__).with_name("discovery_names.json")
NAMED_SITES = 30


def list_sites(corpus):
    return [path.parent for path in sorted(Path(corpus).glob("lists/*/units.jsonl"))]


def held_out(corpus):
    return list_sites(corpus)[1::2][:NAMED_SITES]


def bare(text):
    return "".join(filter(str.isalnum, text)).casefold()


def items(value):
    return [bare(item) or item for item in (value if isinstance(value, list) else [value or ""]) if item]


def gives(value, truth):
    """Whether a value, an item of it or all its items together are the true text, to within half."""
    pairs = (sorted((text, truth), key=len) for text in [*items(value), "".join(items(value))])
    return any(short and short in long and 2 * len(short) >= len(long) for short, long in pairs)


@cache
def wrapper_of(*paths):
    try:
        return unweave.discover(map(page_at, paths))
    except unweave.LearningError:
        return unweave.Wrapper([])


def rows_of(wrapper, path):
    return wrapper.extract(page_at(path)).get("rows", [])


def paired(truth, varying, rows):
    """Each true row that was found, with the row that holds most of it."""
    texts = {
        number: "".join(item for value in row.values() for item in items(value)) for number, row in enumerate(rows)
    }
    for true_row in truth:
        cells = [true_row[at] for at in varying]
        held = {number: sum(len(cell) for cell in cells if cell in text) for number, text in texts.items()}
        if held and 2 * max(held.values()) >= sum(map(len, cells)):
            number = max(held, key=held.get)
            del texts[number]
            yield true_row, rows[number]


def judged(wrapper, pages):
    counts = Counter()
    for path, record in pages:
        truth, rows = [list(map(bare, row)) for row in record["rows"]], rows_of(wrapper, path)
        varying = [at for at, cells in enumerate(zip(*truth)) if len(set(filter(None, cells))) > 1]
        pairs = list(paired(truth, varying, rows))
        counts.update(found=len(pairs), both=len(truth) + len(rows))
        for at in varying:
            by_column = Counter(name for true_row, row in pairs for name in row if gives(row[name], true_row[at]))
            counts.update(aligned=max(by_column.values(), default=0), cells=sum(bool(row[at]) for row in truth))
    return 2 * counts["found"] / counts["both"], counts["aligned"] / max(1, counts["cells"])


def trials(site):
    """For each way to learn, its wrappers with the pages that each is judged on."""
    pages = records(site, "units")
    return {
        "from all pages": [(wrapper_of(*(path for path, _ in pages)), pages)],
        "from one page, on the others": [(wrapper_of(page[0]), [p for p in pages if p is not page]) for page in pages],
    }


def report_records(corpus):
    by_site = [trials(site) for site in list_sites(corpus)]
    for way in by_site[0]:
        scores = [list(map(mean, zip(*(judged(*trial) for trial in site[way])))) for site in by_site]
        f1, cells = map(mean, zip(*scores))
        print(f"records, {way}: {len(scores)} sites, record F1 {f1:.3f}, aligned cells {cells:.3f}")


def padding_of(name, columns):
    filled = [(row, value) for row, value in enumerate(columns[name]) if value]
    if len({str(value) for _, value in filled}) < 2:
        return "constant" if filled else "empty"
    earlier = list(columns)[: list(columns).index(name)]
    same = (sum(columns[other][row] == value for row, value in filled) for other in earlier)
    return "copies" if name.startswith("details") or max(same, default=0) >= 0.9 * len(filled) else "useful"


def report_padding(corpus):
    by_site = [trials(site) for site in list_sites(corpus)]
    for way in by_site[0]:
        kinds = Counter()
        for site, ways in zip(list_sites(corpus), by_site):
            for wrapper, _ in ways[way]:
                rows = [row for path, _ in records(site, "units") for row in rows_of(wrapper, path)]
                columns = {name: [row[name] for row in rows] for name in (rows[0] if rows else ())}
                kinds.update(padding_of(name, columns) for name in columns)
        counted = ", ".join(f"{kinds[kind]} {kind}" for kind in ("empty", "constant", "copies"))
        share = 1 - kinds["useful"] / kinds.total()
        print(f"padding, {way.partition(',')[0]}: {share:.1%} of {kinds.total()} columns ({counted})")


def report_names(corpus):
    verdicts, counts = json.loads(VERDICTS.read_text("utf8"))["columns"], Counter()
    for site in held_out(corpus):
        known = verdicts.get(site.name, {"keep": "", "change": ""})
        fields = wrapper_of(*(path for path, _ in records(site, "units"))).fields
        for name in (column.name for field in fields for column in field.columns):
            verdict = next((verdict for verdict, names in known.items() if name in names.split()), "unjudged")
            counts[verdict] += 1
            counts["text"] += (is_text := not name.split("_")[-1].startswith(("link", "image")))
            counts["kept text"] += is_text and verdict == "keep"
    total = counts["keep"] + counts["change"] + counts["unjudged"]
    print(
        f"names: {counts['keep'] / total:.1%} of {total} columns kept, {counts['unjudged']} unjudged; "
        f"without links and images {counts['kept text'] / counts['text']:.1%} of {counts['text']}"
    )


def report_detail(corpus):
    missed, total = [], 0
    for site in sites(corpus, "detail"):
        pages = (records(site, "examples") + records(site, "truth"))[:30]
        wrapper = wrapper_of(*(path for path, _ in pages))
        found = [wrapper.extract(page_at(path)) for path, _ in pages]
        names = [field.name for field in wrapper.fields if not field.columns]
        for field in pages[0][1]:
            labelled = [(items(record[field]), got) for (_, record), got in zip(pages, found) if record.get(field)]
            right = (sum(any(gives(got[name], text) for text in texts) for texts, got in labelled) for name in names)
            total += 1
            missed += [f"{site.name} {field}"] * (max(right, default=0) < 0.7 * len(labelled))
    print(f"detail: {1 - len(missed) / total:.1%} of {total} fields come out; not {', '.join(missed)}")


def seconds(sources):
    start = time.process_time()
    wrapper = unweave.discover(map(unweave.Page, sources))
    return time.process_time() - start, wrapper


def report_speed(corpus):
    times = [seconds([path.read_bytes() for path, _ in records(site, "units")])[0] for site in list_sites(corpus)]
    print(f"speed: median {median(times):.2f} s a site, at most {max(times):.2f} s")


def table(rows):
    line = "<tr><td><a href='/part/{0}'>Part {0} of lot {1}</a><td>Maker {2}<td>${1}.{2:02}<td>2021-03-{3:02}"
    lines = "\n".join(line.format(number, number * 37 % 991, number % 89, number % 28 + 1) for number in range(rows))
    return f"<title>Parts</title><table><tr><th>Part<th>Maker<th>Price<th>Listed\n{lines}</table>"


def report_scale(_):
    best = {}
    for rows in (1_000, 10_000):
        best[rows], wrapper = min((seconds([table(rows)]) for _ in range(3)), key=lambda timed: timed[0])
        assert len(wrapper.extract(unweave.Page(table(rows)))["rows"]) == rows
    ratio = best[10_000] / best[1_000]
    print(f"scale: {best[1_000]:.2f} s for 1,000 rows, {best[10_000]:.2f} s for 10,000: {ratio:.1f} times")


REPORTS = {
    "records": report_records,
    "padding": report_padding,
    "names": report_names,
    "detail": report_detail,
    "speed": report_speed,
    "scale": report_scale,
}

if __name__ == "__main__":
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= set(REPORTS):
        sys.exit(__doc__)
    for figure in sys.argv[2:] or REPORTS:
        REPORTS[figure](sys.argv[1])

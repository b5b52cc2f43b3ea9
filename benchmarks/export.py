"""How often the exported code gives the wrapper's own values in Parsel, and whether `export` warns where it does not.

A wrapper is learned from each site's examples and exported. The code runs on a Scrapy response for each of the site's
pages, up to --pages, whether they fit or not. A field (a column, for rows) counts as the same only if it has a value
somewhere and equals the wrapper's on every page. The export's own check is then given the same pages, and the examples
alone.

    python benchmarks/export.py CORPUS [--suite detail] [--site NAME] [--pages 200]
"""

import argparse
from collections import Counter
from pathlib import Path

from corpus import examples, records, sites
from scrapy.http import HtmlResponse

import unweave
from unweave.api.exporting import export


def column(value, path):
    return [column(row[path[0]], path[1:]) for row in value] if path else value


def differing_fields(wrapper, code, pages):
    namespace, differing = {}, set()
    exec(code, namespace)
    for page in map(unweave.Page.copy, pages):
        wanted = wrapper.extract(page)
        got = namespace["extract_record"](HtmlResponse(page.url, body=page.source, encoding="utf-8"))
        for path in (path for field in wrapper.fields for path, _ in field.leaves()):
            if column(wanted[path[0]], path[1:]) != column(got[path[0]], path[1:]):
                differing.add(".".join(path))
    return differing


def measure(site, limit):
    def read(path):
        # A Scrapy response always has an address. A stand-in serves both sides alike.
        return unweave.Page(path.read_bytes(), f"https://site.example/{path.name}", name=path.name)

    wrapper = unweave.learn(examples(site))
    taught = [path for path, _ in records(site, "examples")]
    pages = [read(path) for path in list(dict.fromkeys([*taught, *sorted(site.glob("pages/*"))]))[:limit]]
    exported = export(wrapper, pages)
    differing = differing_fields(wrapper, exported.code, pages)
    warned_early = {field.name for field in export(wrapper, pages[: len(taught)]).warnings}
    for field in exported.fields:
        if field.status != "same":
            print(f"  {site.name} {field.name}: {field.status}. {field.detail}")
    return Counter(
        fields=len(exported.fields),
        same=sum(field.name not in differing and field.status != "unchecked" for field in exported.fields),
        differing=len(differing),
        warned=len(differing & {field.name for field in exported.warnings}),
        warned_early=len(differing & warned_early),
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--suite", action="append")
    parser.add_argument("--site", default="")
    parser.add_argument("--pages", type=int, default=200)
    options = parser.parse_args()
    for suite in options.suite or ["detail", "lists"]:
        counts = Counter()
        for site in (site for site in sites(options.corpus, suite) if options.site in site.name):
            try:
                counts += measure(site, options.pages)
            except unweave.LearningError:
                counts["unlearned"] += 1
        print(
            f"{suite}: {counts['same']} of {counts['fields']} fields the same "
            f"({counts['same'] / max(counts['fields'], 1):.1%}). Of the {counts['differing']} that differ, the check "
            f"warns of {counts['warned']}, and of {counts['warned_early']} when it has only the example pages. "
            f"Sites not learned: {counts['unlearned']}."
        )


if __name__ == "__main__":
    main()

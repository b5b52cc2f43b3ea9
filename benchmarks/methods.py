"""Each method's learning and extraction time, on the same sites.

    python benchmarks/methods.py CORPUS [--suites detail lists wien] [--methods selector delimiters] [--pages 20]

Times are processor time in one process. Learning starts from unparsed pages, after one run that loads the method's
code. Extraction starts from a page's bytes and includes the fit test; it is the best of three rounds, in which the
methods take turns. Medians are over the sites that every method learns, so that they compare like with like.
"""

import argparse
import time
from statistics import median

import corpus

import unweave
from unweave.wrapper.wrapper import loads

ROUNDS = 3


def learned(site, method):
    """The wrapper as a user would load it, and the seconds that learning took; None if the method fails."""
    examples = corpus.examples(site)
    start = time.process_time()
    try:
        wrapper = unweave.learn(examples, method=method)
    except unweave.LearningError:
        return None
    seconds = time.process_time() - start
    return loads(wrapper.dumps()), seconds


def scraper(wrapper):
    return lambda markup: wrapper.extract(unweave.Page(markup))


def measure(site, methods, pages):
    """For each method that learns the site: seconds to learn, and seconds a page."""
    results = {method: result for method in methods if (result := learned(site, method))}
    scrapers = {method: scraper(wrapper) for method, (wrapper, _) in results.items()}
    speeds = corpus.seconds_a_page(scrapers, corpus.sources(site, pages), ROUNDS)
    return {method: (seconds, speeds[method]) for method, (_, seconds) in results.items()}


def report(suite, methods, sites):
    shared = [site for site in sites if len(site) == len(methods)]
    for method in methods:
        own = [site[method] for site in sites if method in site]
        cells = [suite, method, f"{len(own)} of {len(sites)}", len(shared)]
        if shared:
            learning, extraction = zip(*(site[method] for site in shared))
            cells += [f"{median(learning):.2f}", f"{max(own)[0]:.1f}", f"{1000 * median(extraction):.2f}"]
        print("|", " | ".join(map(str, cells)), "|", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus")
    parser.add_argument("--suites", nargs="+", default=["detail", "lists", "wien"])
    parser.add_argument("--methods", nargs="+", default=["auto", "selector", "delimiters", "yebra"])
    parser.add_argument("--pages", type=int, default=20, help="pages of each site to extract")
    options = parser.parse_args()
    print("| Suite | Method | Sites learned | Compared | Learning, median s | Worst s | Extraction, ms a page |")
    print("|---|---|---|---|---|---|---|")
    for suite in options.suites:
        sites = corpus.sites(options.corpus, suite)
        if not sites:
            parser.error(f"{options.corpus} has no sites under {suite}")
        for method in options.methods:
            learned(sites[0], method)
        report(suite, options.methods, [measure(site, options.methods, options.pages) for site in sites])


if __name__ == "__main__":
    main()

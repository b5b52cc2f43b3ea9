"""A run's problems in words."""

from collections.abc import Iterator

from unweave.printable import counted
from unweave.run.tally import UNFIT, Tally
from unweave.values.text import shorten
from unweave.wrapper.barriers import barrier_lines


def failure_lines(tally: Tally) -> Iterator[str]:
    for cause, count in tally.causes.items():
        pages = counted(count, "page")
        yield f"{pages} did not fit, and gave no values:" if cause == UNFIT else f"{pages} failed ({cause}):"
        named = [failure for failure in tally.failures if failure.cause == cause]
        for failure in named:
            yield f"  {failure.name}: {failure.detail}" if failure.detail else f"  {failure.name}"
        if count > len(named):
            yield f"  and {count - len(named):,} more"


def problem_lines(tally: Tally) -> Iterator[str]:
    yield from failure_lines(tally)
    for field, count in tally.unconverted.items():
        page, text = tally.unconverted_samples[field]
        yield f'{field}: left out {counted(count, "value")} that did not convert, such as "{shorten(text)}" on {page}'
    yield from tally.losses
    for wrapper, health in (broken := tally.broken()):
        yield f"The field {health.name}{f' of {wrapper}' if wrapper else ''} is broken: {'; '.join(health.evidence)}."
    barriers = tally.barriers()
    yield from barrier_lines(barriers)
    barred = sum(barriers.values())
    if broken or (2 * (tally.causes.get(UNFIT, 0) - barred) > tally.pages - barred and not tally.routed):
        yield "If the site has changed, `unweave check` shows how, and `unweave repair` mends the wrapper."
        yield "If the wrapper is new, add one of these pages as an example and learn again."

"""The check on request, which looks closer at pages than a run has time to."""

from collections.abc import Callable, Iterable, Sequence

from unweave.page.page import Page
from unweave.wrapper.barriers import barrier_of, showing_notice
from unweave.wrapper.field import Field
from unweave.wrapper.health import Monitor, Report
from unweave.wrapper.reading import Reading
from unweave.wrapper.revisits import Revisits

_COMPARED = 100


def check(fields: Sequence[Field], read: Callable[[Page], Reading], pages: Iterable[Page]) -> Report:
    """Error pages, login forms and notices are counted, but the fields are not judged on them."""
    monitor, revisits, unfit = Monitor(fields), Revisits(fields), list[Page]()

    def judge(reading: Reading) -> None:
        monitor.add(reading)
        revisits.add(reading)

    def judge_unfit() -> None:
        noticed = showing_notice(unfit)
        for page in unfit:
            if page in noticed:
                monitor.pass_over("notice")
            else:
                judge(read(page.copy()))
        unfit.clear()

    for page in pages:
        if (reading := read(page)).fits:
            judge(reading)
        elif barrier := barrier_of(page.utf8):
            monitor.pass_over(barrier)
        else:
            unfit.append(page.copy())  # only beside others does a notice show as one
            if len(unfit) == _COMPARED:
                judge_unfit()
    judge_unfit()
    return monitor.report(revisits.moved())

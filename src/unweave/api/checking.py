"""A check's verdict as plain data, which `check --json` and `unweave mcp` both give."""

from collections.abc import Sequence
from typing import Any

import msgspec

from unweave.sources.refs import Failure
from unweave.wrapper.health import Report


def summarize_check(report: Report, failures: Sequence[Failure]) -> dict[str, Any]:
    """It is `ok` if every page could be read, most fit and no field is broken."""
    is_well = not (failures or report.changed or 2 * report.fitting < report.pages)
    verdict = {"ok": is_well, "changed": report.changed, "broken": report.broken}
    details: dict[str, Any] = msgspec.to_builtins(report)
    return verdict | details | {"failures": [failure.record() for failure in failures]}

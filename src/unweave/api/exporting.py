"""A wrapper as code for a spider."""

from collections.abc import Iterable
from typing import Any

import msgspec

from unweave.exporting.checking import ExportComparison, FieldCheck
from unweave.exporting.code import Code
from unweave.page.responses import each_page
from unweave.wrapper.wrapper import Wrapper

_REMARKS = {
    "left out": "Not all of this could be expressed, and that part stays empty.",
    "differs": "In Parsel this did not always give the wrapper's values.",
    "unconverted": "This gives the page's text, where the wrapper gives a converted value.",
}


class Export(msgspec.Struct, frozen=True):
    code: str
    """Python that defines `extract_record(response)`, and needs only Parsel."""
    fields: list[FieldCheck]
    checked: int
    """How many pages the code was run on."""
    misfits: list[str]
    """The pages that do not fit the wrapper, and so were left out of the check."""

    @property
    def warnings(self) -> list[FieldCheck]:
        """The fields for which the code is known not to give the wrapper's values."""
        return [field for field in self.fields if field.status in _REMARKS]


def export(wrapper: Wrapper, pages: Iterable[Any] = ()) -> Export:
    """The wrapper as Python for Scrapy or Parsel, checked against the wrapper itself on `pages`."""
    code = Code(wrapper)
    comparison = ExportComparison(wrapper, code)
    for page in each_page(pages):
        comparison.add(page.copy())
    results = comparison.results()
    owners = [field.name for field in wrapper.fields for _ in field.leaves()]
    remarks = {owner: _REMARKS[result.status] for owner, result in zip(owners, results) if result.status in _REMARKS}
    return Export(code.source(remarks=remarks), results, comparison.checked, comparison.misfits)

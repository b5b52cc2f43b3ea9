"""Taking a page in whatever form the caller has it."""

from typing import Any

from unweave.page.page import Page


def as_page(page: Any) -> Page:
    """A Page as it is; markup as a Page."""
    return page if type(page) is Page else Page(page)

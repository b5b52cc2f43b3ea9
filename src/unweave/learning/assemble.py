"""Making a wrapper of learned fields: what its pages and its values look like."""

from collections.abc import Iterable, Sequence
from typing import Any

from unweave.learners.landmarks import learn_templates
from unweave.page.page import Page
from unweave.page.responses import each_page
from unweave.sampling import sampled
from unweave.wrapper.field import Field
from unweave.wrapper.wrapper import Wrapper

UNLABELLED_PAGES = 20


def sample_pages(pages: Iterable[Any], count: int = UNLABELLED_PAGES) -> list[Page]:
    return sampled(each_page(pages), count)


def assemble(fields: Sequence[Field], trusted: Sequence[Page], others: Sequence[Page] = ()) -> Wrapper:
    """The wrapper fits every `trusted` page. `others` are probably of the same kind."""
    known = {page.markup for page in trusted}
    others = [page for page in others if page.markup not in known]
    templates = learn_templates(fields, sample_pages(trusted), others)
    strays = [page for page in trusted if len(trusted) > UNLABELLED_PAGES and not Wrapper(fields, templates).fits(page)]
    templates += learn_templates(fields, sample_pages(strays), ()) if strays else []
    return Wrapper(fields, templates).with_profile_of([*trusted, *others])

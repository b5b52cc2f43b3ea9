"""Putting newly learned fields into a wrapper."""

from collections.abc import Sequence

from msgspec.structs import replace

from unweave.errors import InputError
from unweave.learners.landmarks import learn_templates
from unweave.learners.windowing import windows_suit
from unweave.page.page import Page
from unweave.wrapper.field import Field
from unweave.wrapper.wrapper import Wrapper


def merged_into(
    old: Wrapper | None, new: Wrapper, pages: Sequence[Page], others: Sequence[Page] = (), any_site: bool = False
) -> Wrapper:
    """`old` with the fields of `new`. It fits `pages` too, if not `others`. With no rule left, its fit test goes."""
    if old is None:
        return new
    names = {field.name for field in new.fields}
    changed = with_fields(old, new.fields, [*pages, *others])
    if names.issuperset(field.name for field in old.fields):
        templates = list(new.templates)
    else:
        # A new rule may match by chance where the old one would not.
        unsure = names.difference(*(one.telling for one in new.templates))
        templates = [
            replace(one, telling=tuple(n for n in one.telling if n not in unsure)) for one in changed.templates
        ]
        if strays := [page for page in pages if not Wrapper(changed.fields, templates).fits(page)]:
            if not any_site:
                _check_site(old, strays)
            templates += learn_templates(changed.fields, strays, ())
    wrapper = Wrapper(changed.fields, templates, old.about)
    wrapper.notices = new.notices
    wrapper.rivals = {name: rules for name, rules in old.rivals.items() if name not in names} | new.rivals
    return wrapper


def with_fields(wrapper: Wrapper, fields: Sequence[Field], pages: Sequence[Page]) -> Wrapper:
    """Each takes the place of its namesake, or else comes last. The fit test stays, and so the others' pages do."""
    changed, suit = {field.name: field for field in fields}, windows_suit(fields, pages)
    templates = (replace(one, windows=one.windows and suit) for one in wrapper.templates)
    result = Wrapper(({field.name: field for field in wrapper.fields} | changed).values(), templates, wrapper.about)
    result.rivals = wrapper.rivals
    return result


def _check_site(wrapper: Wrapper, pages: Sequence[Page]) -> None:
    if not any(wrapper.may_be_of_site(page) or any(wrapper.read(page, force=True).matches.values()) for page in pages):
        raise InputError(
            f"{pages[0].name} is not of the wrapper's site, and none of its fields is there. "
            "Give a page of that site, or learn a wrapper of its own."
        )

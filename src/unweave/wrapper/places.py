"""Where a field's value stands on its page. A rule that has slipped gives a likely value from an unlikely place."""

from collections.abc import Iterator

from unweave.page.captions.siblings import caption_of
from unweave.page.captions.wording import COLONS, LONGEST_CAPTION, is_caption
from unweave.page.mention import Mention
from unweave.page.outline import folded_title
from unweave.page.page import Page
from unweave.page.regions import in_margin, main_heading
from unweave.page.set_aside import STRUCK_OUT
from unweave.page.text import HEADINGS
from unweave.values.text import fold
from unweave.wrapper.field import Field
from unweave.wrapper.profile import Profile, fingerprint

_SHORTEST_TITLED = 4


def is_struck(mention: Mention) -> bool:
    return mention.element is not None and mention.element.closest(STRUCK_OUT) is not None


def heading_kind(page: Page, mention: Mention) -> str:
    """`headline` in the page's main heading, `subheading` in any other heading, and else empty."""
    heading = mention.element.closest(",".join(HEADINGS)) if mention.in_text and mention.element else None
    return "" if heading is None else "headline" if heading == page.view(main_heading) else "subheading"


def place_profile(page: Page, field: Field, mention: Mention, known: str) -> Profile:
    """The profile of one value's place, to be added to the field's. `known` is the caption that it used to have."""
    single = not field.many and not field.columns
    caption = _caption_key(_plain_caption(page, mention)) if single else ""
    signs = {
        "margin": mention.element is not None and in_margin(mention.element),
        "struck": is_struck(mention),
        "title": single and len(text := fold(mention.text)) >= _SHORTEST_TITLED and text in page.view(folded_title),
        heading_kind(page, mention): single,
        "strayed": bool(known) and caption != known and known in map(_caption_key, _texts_outside_margins(page)),
    }
    return Profile(placed=1, places={sign: 1 for sign, shown in signs.items() if sign and shown}, caption=caption)


def _plain_caption(page: Page, mention: Mention) -> str:
    """A table's caption, or one with a colon. A heading or bold words over a value may be the page's own data."""
    if not mention.in_text or mention.node is None or mention.element is None:
        return ""
    caption = caption_of(page, mention.node) or ""
    return caption if is_caption(caption) or mention.element.closest("td,dd") else ""


def _caption_key(caption: str) -> str:
    return fingerprint(fold(caption.rstrip("".join(COLONS)))) if caption else ""


def _texts_outside_margins(page: Page) -> Iterator[str]:
    for element in page.root.select("dt,th,td,label,b,strong,span,div"):
        if 0 < len(element) <= 2 and len(text := element.text.strip()) <= LONGEST_CAPTION and not in_margin(element):
            yield text

"""What a browser shows and the parser's tree does not: shadow DOM, and the e-mail addresses that Cloudflare hides."""

from unweave.page.dom import Document, Element, parent_of
from unweave.values.text import unmasked_email

MASKED = b"email-protection"
MARKS = (b"shadowrootmode", MASKED)
"""A page with none of these has nothing to reveal."""
_MASKED_LINK = "/cdn-cgi/l/email-protection#"


def reveal(tree: Document) -> None:
    for template in reversed(tree.select("template[shadowrootmode]")):
        if host := parent_of(template):
            _compose(host, template)
    for masked in tree.select("[data-cfemail]"):
        masked.set_text(unmasked_email(masked.attr("data-cfemail") or ""))
    for link in tree.select(f'a[href*="{_MASKED_LINK}"]'):
        link.attrs["href"] = "mailto:" + unmasked_email((link.attr("href") or "").rpartition("#")[2])


def _compose(host: Element, template: Element) -> None:
    """Put the shadow tree in the host, and the host's own children in their slots. Those with no slot stay last."""
    own = [node for node in host if node != template]
    slots = template.select("slot")
    template.insert_before(*list(template[0]) if len(template) else ())
    template.decompose()
    for slot in slots:
        name = slot.attr("name") or ""
        given = [node for node in own if ((type(node) is Element and node.attr("slot")) or "") == name]
        if any(type(node) is Element or node.text.strip() for node in given):
            slot.clear()
            slot.extend(given)
            own = [node for node in own if node not in given]

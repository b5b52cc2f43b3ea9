"""Seeded changes to a site's markup. Each takes a page and changes its tree in place."""

from zlib import crc32

from turbohtml import Element, Text


def rename_classes(page, seed, _):
    for element in page.root.select("[class]"):
        names = element.attr("class").split()
        element.attrs["class"] = " ".join(_word(name, seed) for name in names)


def _word(name, seed):
    number = crc32(f"{seed}{name}".encode())
    return "".join(
        "bdfgklmnprstv"[(number >> shift) % 13] + "aeiou"[(number >> shift + 4) % 5] for shift in (0, 7, 14, 21)
    )


def _chosen(element, seed, share):
    """The same elements on every page, as a change of template would have it."""
    return crc32(f"{seed}{element.tag}{element.attr('class')}".encode()) % 100 < share


def add_wrappers(page, seed, _):
    for element in page.root.select("body :is(div,ul,h1,h2,h3,strong,span)"):
        if _chosen(element, seed, 50):
            element.wrap(Element("span" if element.tag in ("strong", "span") else "div"))


def reorder_blocks(page, seed, _):
    for element in page.root.select("body div"):
        blocks = [child for child in element if isinstance(child, Element)]
        if len(blocks) > 1 and _chosen(element, seed, 60):
            element.append(blocks[0].extract())


def swap_fields(page, _, mentions):
    """Two fields' values trade places, and nothing else shows it."""
    texts = []
    for mention, other in zip(mentions, reversed(mentions)):
        holders = [mention.element] if mention.element else page.root.select('script[type="application/ld+json"]')
        quote = "" if mention.element else '"'
        nodes = (node for holder in holders for node in holder.descendants if isinstance(node, Text))
        old, new = (f"{quote}{text.replace(chr(34), '')}{quote}" for text in (mention.text, other.text))
        texts += [(node, old, new) for node in nodes if old in node.data]
    for number, (node, old, _) in enumerate(texts):
        node.data = node.data.replace(old, chr(0xE000 + number))
    for number, (node, _, new) in enumerate(texts):
        node.data = node.data.replace(chr(0xE000 + number), new)


CHANGES = {
    "classes renamed": [rename_classes],
    "wrappers added": [add_wrappers],
    "blocks reordered": [reorder_blocks],
    "two fields swapped": [swap_fields],
    "all four": [swap_fields, reorder_blocks, add_wrappers, rename_classes],
}

"""A page's scripts, found in its source without a parse."""

import re
from collections.abc import Iterator

from unweave.page.page import Page

# Inside a comment or one of these elements, "<script" is only text.
_OPENER = re.compile(rb"<(?:!--|(script|style|textarea|title|xmp|iframe|noembed|noframes)(?=[\s/>]))", re.IGNORECASE)
_REST_OF_TAG = re.compile(rb"""(?:[^>=]++|=\s*+(?:"[^"]*+"|'[^']*+')?+)*+>""")
_COMMENT_END = re.compile(rb"--!?>")


def scripts(page: Page, holding: bytes = b"") -> Iterator[tuple[bytes, bytes]]:
    """Each script's attributes and body. With `holding`, only the scripts that hold that text in either."""
    source, position = page.utf8, 0
    wanted = source.find(holding)
    while wanted >= 0 and (opener := _OPENER.search(source, position)):
        if opener[1] is None:
            closer = _COMMENT_END.search(source, opener.start() + 2)
            position = closer.end() if closer else len(source)
        else:
            name = opener[1].lower()
            tag = _REST_OF_TAG.match(source, opener.end())
            if tag is None:
                return
            closer = re.compile(rb"</" + name + rb"[\s/>]", re.IGNORECASE).search(source, tag.end())
            position = closer.start() if closer else len(source)
            if wanted < opener.start():
                wanted = source.find(holding, opener.start())
            if name == b"script" and 0 <= wanted < position:
                yield tag[0], source[tag.end() : position]
        if wanted < position:
            wanted = source.find(holding, position)

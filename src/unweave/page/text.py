"""Text as a person sees it."""

from collections.abc import Mapping

from unweave.page.dom import Element, Run, Scope, Text, parse, unescape
from unweave.values.text import tidy

BLOCKS = frozenset(
    {
        *("address", "article", "aside", "blockquote", "body", "br", "caption", "center", "dd", "details", "dialog"),
        *("dir", "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "h1", "h2", "h3", "h4"),
        *("h5", "h6", "head", "header", "hgroup", "hr", "legend", "li", "main", "menu", "nav", "ol", "option", "p"),
        *("pre", "section", "select", "summary", "table", "tbody", "td", "tfoot", "th", "thead", "tr", "ul"),
    }
)
HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
CODE = "script,style,template,iframe,noembed,noframes"
HIDDEN = (
    f"{CODE},noscript,rp,svg title,svg desc,[hidden],"
    '[style*="display:none" i],[style*="display: none" i],'
    '[style*="visibility:hidden" i],[style*="visibility: hidden" i]'
)
# Each tree compiles its selectors anew, so this one is kept short.
_NOT_PLAIN = ':not(a,span,b,strong,i,em,u,small,sup,font,img),[hidden],[style*="none" i],[style*="hidden" i]'
_BREAK = "\0"  # the parser lets no NUL through, so it can mark line ends


def text_of(scope: Scope, skip: str = "", joints: Mapping[str, str] | None = None) -> str:
    """The visible text on one line."""
    return lines_of(scope, skip, joints).replace("\n", " ")


def lines_of(scope: Scope, skip: str = "", joints: Mapping[str, str] | None = None) -> str:
    """The visible text, with a newline wherever a line or a block ends.

    `skip` selects descendants to leave out, and `joints` maps selectors to text that goes before their matches.
    """
    if type(scope) is Element and not skip and not joints:
        if len(scope) == 1 and type(only := scope[0]) is Text:
            return tidy(only.data)
        if scope.select_one(_NOT_PLAIN) is None:
            return tidy(scope.text)
    return _join(scope, skip, joints, False)


def preformatted_lines_of(scope: Scope, skip: str = "", joints: Mapping[str, str] | None = None) -> str:
    """Like `lines_of`, for a scope inside `<pre>`, where the source's line ends show."""
    return _join(scope, skip, joints, True)


def _join(scope: Scope, skip: str, joints: Mapping[str, str] | None, preformatted: bool) -> str:
    before = {element: text for css, text in joints.items() for element in scope.select(css)} if joints else {}
    return compose(scope, set(scope.select(skip)) if skip else set(), before, preformatted)


def compose(scope: Scope, skipped: set[Element], before: dict[Element, str], preformatted: bool = False) -> str:
    """The visible lines without the `skipped` elements, and with a text put `before` some others."""
    pieces: list[str] = []
    _collect(scope, skipped.union(scope.select(HIDDEN)), before, pieces)
    text = "".join(pieces)
    if preformatted:
        text = text.replace("\n", _BREAK)
    return "\n".join(filter(None, map(str.strip, tidy(text).split(_BREAK))))


def _collect(scope: Scope, left_out: set[Element], before: dict[Element, str], pieces: list[str]) -> None:
    for node in scope:
        if type(node) is Text:
            pieces.append(node.data)
        elif type(node) is Element and node not in left_out:
            if before:
                pieces.append(before.get(node, ""))
            if node.tag in BLOCKS:
                pieces.append(_BREAK)
                _collect(node, left_out, before, pieces)
                pieces.append(_BREAK)
            else:
                _collect(node, left_out, before, pieces)


def plain_text(markup: str) -> str:
    """The lines that a piece of markup shows, such as a JSON string that holds tags or entities."""
    if "<" in markup and ">" in markup:
        root = parse(f"<body>{markup}", positions=False).root
        return lines_of(root) if root else ""
    return tidy(unescape(markup) if "&" in markup else markup)


def is_hidden(scope: Scope) -> bool:
    """Sites hide their whole body until scripts have run, so that does not count."""
    element = scope.parent if type(scope) is Run else scope
    hider = element.closest(HIDDEN) if type(element) is Element else None
    return hider is not None and hider.tag not in ("body", "html")

"""The selector rule: a locator, a reader and an optional cut."""

from collections.abc import Sequence
from typing import Literal

from unweave.page.attributes import attribute_of
from unweave.page.dom import Element, Scope, check_css, first_node
from unweave.page.links import full_address, is_absolute
from unweave.page.markup import FORMS, markup_in
from unweave.page.mention import JsonRow, Mention, RuleScope
from unweave.page.outline import document_order
from unweave.page.page import Page
from unweave.page.set_aside import STRUCK_OUT, shown_first
from unweave.page.text import is_hidden, lines_of, preformatted_lines_of
from unweave.values.numbers import RAISED
from unweave.values.text import SOFT_BREAK, SOFT_BREAKS, as_paragraphs
from unweave.wrapper.cut import Cut, quoted
from unweave.wrapper.field import Field, Match, Rule, Stored
from unweave.wrapper.steps import Column, Find, Steps, caption_parts, describe_steps, locate


class Reader(Stored, frozen=True, kw_only=True):
    """What rules do with a text once they have found it."""

    cut: Cut | None = None
    absolute: bool = False
    """Resolve the value as a link."""
    base: str = ""
    """The site's address, for pages that do not know their own."""
    escaped: bool = False
    """Spell a resolved link's spaces and accents as a browser sends them."""
    breaks: Literal["", "lines", "paragraphs"] = ""
    """Keep the line ends; for paragraphs, with an empty line between blocks."""

    def add_matches(self, found: list[Match], page: Page, place: Mention, many: bool) -> None:
        """Add the values in `place`, whose text still has its line ends."""
        text = place.text
        if self.cut is None and "\n" not in text and (not self.absolute or is_absolute(text)):
            found.append(Match(place))
            return
        for span in self.cut.spans(text) if self.cut else (None,):
            value = text[span[0] : span[1]] if span else text
            if "\n" in value and not (self.breaks == "lines" or place.attribute in FORMS):
                value = as_paragraphs(value) if self.breaks else value.replace("\n", " ")
            if self.absolute and not is_absolute(value):
                value = full_address(value, page.base_url or self.base, page.encoding, self.escaped)
            if value:
                found.append(Match(Mention(value, place.node, place.attribute, place.path, span)))
                if not many:
                    return

    def describe_reading(self) -> str:
        words = f", {self.cut.describe()}" if self.cut else ""
        return words + ", as a full address" * self.absolute + (f", with its {self.breaks}" if self.breaks else "")


class Select(Reader, frozen=True, tag_field="kind", tag="select"):
    find: Steps = ()
    attribute: str = ""
    skip: str = ""
    """Descendants whose text is left out."""
    joints: tuple[tuple[str, str], ...] = ()
    """Selectors of descendants, each with the text that goes before them: the point in `19<sup>97</sup>`."""
    preformatted: bool = False
    hidden: bool = False
    """Read inside hidden parts of the page too."""

    def __post_init__(self) -> None:
        if self.skip or self.joints:
            check_css(self.skip, *(css for css, _ in self.joints))

    def matches(self, page: Page, scope: RuleScope | None, field: Field) -> list[Match]:
        if isinstance(scope, JsonRow) or not (places := locate(self.find, page, page.root if scope is None else scope)):
            return []
        return self.read(page, self.in_turn(page, places, field.many) if len(places) > 1 else places, field.many)

    def in_turn(self, page: Page, places: Sequence[Scope], many: bool) -> Sequence[Scope]:
        return places if many or self.hidden else shown_first(page, places)

    def places(self, page: Page, scope: RuleScope | None) -> Sequence[Scope]:
        return () if isinstance(scope, JsonRow) else locate(self.find, page, page.root if scope is None else scope)

    def read(
        self, page: Page, places: Sequence[Scope], many: bool, texts: dict[Scope, str] | None = None
    ) -> list[Match]:
        """A learner that reads the same places again and again can keep their `texts`."""
        found: list[Match] = []
        # Places without the cut's word are not worth reading.
        word = caption_parts(self.cut.after)[0] if self.cut and not (self.attribute or self.skip) else ""
        for place in places:
            if word and type(place) is Element and word not in place.text:
                continue
            if texts is None:
                text = self.text(place)
            else:
                text = texts[place] if place in texts else texts.setdefault(place, self.text(place))
            if not text or (not self.hidden and is_hidden(place)):
                continue
            self.add_matches(found, page, Mention(text, place, self.attribute), many)
            if found and not many:
                break
        return found

    def text(self, place: Scope) -> str:
        if self.attribute in FORMS:
            return markup_in(place, self.attribute)
        if self.attribute:
            return attribute_of(place, self.attribute) if type(place) is Element else ""
        read = preformatted_lines_of if self.preformatted else lines_of
        if self.breaks == "paragraphs":
            return read(place, self.skip, dict(self.joints) | SOFT_BREAKS).strip(SOFT_BREAK + "\n")
        return read(place, self.skip, dict(self.joints) if self.joints else None)

    def scopes(self, page: Page, scope: RuleScope | None) -> list[tuple[RuleScope, Mention]]:
        """The places that the locator leads to, as rows."""
        places = self.places(page, scope)
        return [(place, Mention("", place)) for place in places if self.hidden or not is_hidden(place)]

    def describe(self) -> str:
        words = f"the {self.attribute or 'text'} of {describe_steps(self.find)}"
        if self.skip and self.skip != STRUCK_OUT:
            words += f", without `{self.skip}`"
        words += "".join(f", with {quoted(text)} before `{css}`" for css, text in self.joints if text != RAISED)
        return words + self.describe_reading() + (", hidden or not" if self.hidden else "")


class Union(Stored, frozen=True, tag_field="kind", tag="union"):
    """A list whose items are of several kinds, merged in page order."""

    rules: tuple[Rule, ...]

    def matches(self, page: Page, scope: RuleScope | None, field: Field) -> list[Match]:
        found = {match.mention: match for rule in self.rules for match in rule.matches(page, scope, field)}

        def position(mention: Mention) -> tuple[int, list[int], tuple[int, int]]:
            rank = page.view(document_order)[first_node(mention.node)] if mention.node else 0
            return rank, [key for key in mention.path if type(key) is int], mention.span or (0, 0)

        return [found[mention] for mention in sorted(found, key=position)][: None if field.many else 1]

    def describe(self) -> str:
        return ", together with ".join(rule.describe() for rule in self.rules)


def quoted_texts(rule: Rule) -> list[str]:
    """The page's own words that a rule goes by: captions, column headers and the marks of its cut."""
    if isinstance(rule, Union):
        return [text for part in rule.rules for text in quoted_texts(part)]
    steps: Steps = getattr(rule, "find", ())
    texts = [
        step.caption if isinstance(step, Find) else step.column if isinstance(step, Column) else "" for step in steps
    ]
    marks = (rule.cut.after, rule.cut.before) if isinstance(rule, Reader) and rule.cut else ()
    return [text for text in (*texts, *marks) if isinstance(text, str) and text]

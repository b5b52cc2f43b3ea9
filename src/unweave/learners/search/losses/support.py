"""One page's weighted labels for one field, most of which are wrong, arranged for looking up."""

from bisect import bisect_left

from unweave.labels import Label, Lesson
from unweave.page.mention import Mention
from unweave.page.outline import Outline
from unweave.values.text import Span, fold


class Support:
    def __init__(self, lesson: Lesson, name: str) -> None:
        self.page, self.outline = lesson.page, lesson.page.view(Outline)
        self.labels = [label for label in lesson.labels if label.field == (name,) and label.weight > 0]
        self._ranges = sorted((*shown_range(self.outline, label.mention), label.weight) for label in self._in_text)
        self._others: dict[object, float] = {}
        for label in self.labels:
            if not label.mention.in_text:
                self._others[self.outline.place(label.mention)] = label.weight
        self.heaviest = max((label.weight for label in self.labels), default=0.0)
        self.only_text = not self._others

    @property
    def _in_text(self) -> list[Label]:
        return [label for label in self.labels if label.mention.in_text]

    def quality(self, mention: Mention) -> float:
        """The weight of the label on this very text; less if the text has more or less than the label."""
        if not mention.in_text:
            return self._others.get(self.outline.place(mention), 0.0)
        start, end = shown_range(self.outline, mention)
        outer = self.outline.starts[self.outline.piece_at(start)]
        best, pieces = 0.0, self.outline.piece_at(max(end - 1, start)) - self.outline.piece_at(start)
        for first, last, weight in self._ranges[
            bisect_left(self._ranges, (outer,)) : bisect_left(self._ranges, (end,))
        ]:
            if (first, last) == (start, end):
                best = max(best, weight)
            elif start <= first and last <= end:
                best = max(best, weight * (0.45 if pieces else 0.75) * ((last - first) / (end - start)) ** 0.5)
            elif first <= start and end <= last:
                best = max(best, weight * 0.5 * (end - start) / (last - first))
        return best

    def heaviest_between(self, start: int, end: int) -> float:
        labelled = self._ranges[bisect_left(self._ranges, (start,)) : bisect_left(self._ranges, (end,))]
        return max((weight for _, _, weight in labelled), default=0.0)


def shown_range(outline: Outline, mention: Mention) -> Span:
    """Where a mention's text stands, also if its rule left descendants out."""
    assert mention.node is not None
    first, last = outline.extent(mention.node)
    key = fold(mention.text)
    if last - first == len(key):
        return first, last
    start, end = outline.range_of(mention)
    if outline.folded[start:end] != key and (at := outline.folded.find(key, first, last)) >= 0:
        return at, at + len(key)
    return start, end

"""Learning one field from lessons, at any depth of rows."""

from collections.abc import Callable, Sequence

from unweave.labels import FieldPath, Lesson
from unweave.learners.search.candidates.names import Namer
from unweave.learners.search.samples import Sample, Start, sample_of
from unweave.learners.search.tables import LearnColumn
from unweave.learners.search.values import Choice
from unweave.page.dom import ancestors
from unweave.page.page import Page
from unweave.page.site import OwnData
from unweave.sampling import spread
from unweave.wrapper.field import Field, first_matches

LearnValues = Callable[[Field, FieldPath, Sequence[Sample], Sequence[Start], Namer], Choice]
LearnRows = Callable[[Field, FieldPath, Sequence[Sample], Sequence[Start], Namer, LearnColumn], Choice]
_VALUES_STUDIED = 20
_UNLABELLED_PAGES = 20


class FieldSearch:
    """`learn_values` brings the loss, and the kind of rule."""

    def __init__(
        self, lessons: Sequence[Lesson], pages: Sequence[Page], learn_values: LearnValues, learn_rows: LearnRows
    ) -> None:
        self.lessons, self.pages, self._learn_values, self._learn_rows = lessons, pages, learn_values, learn_rows

    def learn(self, field: Field) -> Choice:
        """No other field's labels count, so that labelling one field never changes another's rule."""
        found = (sample_of(lesson, lesson.page.root, (field.name,), ()) for lesson in self.lessons)
        samples = list(filter(None, found))
        labelled = {sample.page.markup for sample in samples}
        pages = {page.markup: page for page in (*self.pages, *(lesson.page for lesson in self.lessons))}
        others: list[Start] = [(page, page.root) for markup, page in pages.items() if markup not in labelled]
        labels = (label for sample in samples for label in sample.lesson.labels if label.field[0] == field.name)
        self._data = OwnData(
            {label.mention.text for label in labels}, spread([s.page for s in samples], _VALUES_STUDIED)
        )
        self._several_pages = len(pages) > 1
        return self._learn(field, (field.name,), samples, spread(others, _UNLABELLED_PAGES))

    def _learn(self, field: Field, path: FieldPath, samples: Sequence[Sample], others: Sequence[Start]) -> Choice:
        values = spread([fact.labels[0].mention.text for sample in samples for fact in sample.wanted], _VALUES_STUDIED)
        namer = Namer(
            field.name, values, self._data, len(set(values)) > 1 and sum(bool(sample.wanted) for sample in samples) > 1
        )
        namer.several_pages = self._several_pages or len(samples) > 1
        rejected = (label.mention.element for lesson in self.lessons for label in lesson.rejected(path))
        namer.rejected = [around for element in rejected if element for around in [element, *ancestors(element)][:3]]
        if not field.columns:
            return self._learn_values(field, path, samples, others, namer)
        return self._learn_tables(field, path, samples, others, namer)

    def _learn_tables(
        self, field: Field, path: FieldPath, samples: Sequence[Sample], others: Sequence[Start], namer: Namer
    ) -> Choice:
        """One rule for all the examples; failing that, one for those that it serves and another for the rest."""
        filled = [sample for sample in samples if sample.lesson.rows(path, sample.row)]
        if not filled:
            return Choice()
        choice = self._learn_rows(field, path, samples, others, namer, self._learn)
        empty = [s for s in filled if len(filled) > 1 and not first_matches(choice.rules, s.page, s.scope, field)]
        if not choice.rules or not empty or len(empty) == len(filled):
            return choice
        first = self._learn_tables(field, path, [sample for sample in samples if sample not in empty], (), namer)
        second = self._learn_tables(field, path, empty, (), namer)
        return Choice(first.rules + second.rules, first.cost + second.cost, first.errors + second.errors)

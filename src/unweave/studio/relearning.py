"""Bringing the rules up to date with the labels. Only a field whose labels have changed is learned again."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from functools import partial

from unweave.api import revising
from unweave.api.learning import learn, merged_into
from unweave.errors import LearningError, UnweaveError
from unweave.labels import FieldPath
from unweave.methods import METHODS
from unweave.studio.draft import Draft, Slot
from unweave.studio.evidence import Evidence, values_of
from unweave.studio.jobs import Job
from unweave.studio.library import Library
from unweave.studio.wording import in_words
from unweave.values.conversion import MARKUP
from unweave.wrapper.wrapper import Wrapper

_KEPT = "No rule fits this correction, so the last good rule is kept"
_SELECTING = ("auto", "selector")
_SPARED = 0.75  # of a list's other values on its page, when one is struck out


def stale(draft: Draft) -> list[Slot]:
    ruled = draft.leaves()
    return [
        slot
        for slot in draft.slots
        if slot.taught != draft.digest(slot) or (draft.labels(slot.path) and not (slot.path in ruled or slot.problem))
    ]


def relearn(draft: Draft, library: Library, job: Job) -> list[str]:
    """Changes the draft's rules and its fields' problems. Gives what the user should be told besides."""
    notes, total = [], len(stale(draft))
    while waiting := stale(draft):
        job.report(f"Learning {waiting[0].name}", 1 - len(waiting) / total)
        with _as_text(draft, library, waiting[0].path[0]):
            notes += _Revision(draft, library, waiting[0]).run()
    return notes


@contextmanager
def _as_text(draft: Draft, library: Library, name: str) -> Iterator[None]:
    """Labels hold text, so a field or a column that gives HTML or Markdown is learned and judged as text."""
    slots = [slot for slot in draft.slots if slot.path[0] == name and slot.type in MARKUP]

    def retype(slot: Slot, type: str) -> None:
        if draft.wrapper and slot.path in draft.leaves():
            draft.wrapper = revising.retyped(draft.wrapper, slot.path, type, list(library.opened(draft.pages)))

    for slot in slots:
        retype(slot, "text")
    try:
        yield
    finally:
        for slot in slots:
            retype(slot, slot.type)


class _Revision:
    """One field's new rule. A column's rows are kept if they can be, and else the other columns' values."""

    def __init__(self, draft: Draft, library: Library, slot: Slot) -> None:
        self.draft, self.slot, self.path, self.before = draft, slot, slot.path, draft.wrapper
        self.evidence = Evidence(draft, library, slot)
        self.ruled, self.others = self.evidence.ruled, self.evidence.others

    def run(self) -> list[str]:
        has_rule = self.path in self.ruled
        if not (self.draft.labels(self.path) or (self.slot.adopted and has_rule)):
            self.draft.drop_rule(self.path)
            self.draft.settle(self.path, problem="", adopted=False)
            return []
        missed = self.evidence.misses(self.before) if has_rule else None
        if self.slot.adopted and missed == []:
            self._keep_adopted()
            return []
        if not self.ruled and self._learn_new_table():
            return []
        return self._replace(missed)

    def _keep_adopted(self) -> None:
        if self.before and self.slot.taught and self.draft.labels(self.path):
            examples = self.evidence.examples(self.ruled)
            with suppress(UnweaveError):  # another column's label is not on its page, as its own card says
                self.draft.wrapper = revising.reviewed(
                    self.before, self.path, examples, self.evidence.studied, self.evidence.types()
                )
        self.draft.settle(self.path, problem="")

    def _learn_new_table(self) -> bool:
        """Columns that come together, as from a file of examples, show the rows best together."""
        paths = [
            slot.path for slot in self.draft.slots if slot.path[0] == self.path[0] and self.draft.labels(slot.path)
        ]
        try:
            wrapper = self._learn_whole(paths) if len(paths) > 1 else None
        except UnweaveError:
            return False
        if wrapper is None or any(self.evidence.misses(wrapper, path) for path in paths):
            return False
        self.draft.wrapper = wrapper
        for path in paths:
            self.draft.settle(path, problem="", adopted=False)
        return True

    def _replace(self, missed: list[str] | None) -> list[str]:
        """`missed` is what the present rule misses; None if there is no rule."""
        results, failure = [], ""
        for attempt in self._attempts():
            try:
                wrapper = attempt()
            except UnweaveError as error:
                failure = in_words(error)
                continue
            misses, disturbed = self.evidence.misses(wrapper), self._disturbed(wrapper)
            is_better = missed is None or not misses or len(misses) < len(missed)
            if is_better and (not disturbed or self.evidence.has_new_values()):
                results.append((misses, disturbed, wrapper))
                if not misses and not disturbed:
                    break
        if not results:
            self.draft.settle(self.path, problem=failure if missed is None else _problem(_KEPT, missed))
            return []
        misses, disturbed, wrapper = min(results, key=lambda result: (len(result[0]), len(result[1])))
        self.draft.wrapper = wrapper
        for path in (
            path for path in self.others if self.draft.slot(path).problem and not self.evidence.misses(wrapper, path)
        ):
            self.draft.update(path, problem="")
        self.draft.settle(self.path, problem=_problem("No rule gives all of its labels", misses), adopted=False)
        names = ", ".join(path[-1] for path in disturbed)
        return [f"To take that in, the rows had to change, and {names} with them. Undo goes back."] if names else []

    def _attempts(self) -> Iterator[Callable[[], Wrapper]]:
        """The ways to learn, the one that disturbs least first. Each names the fields whose values count as labels."""
        paths = [*self.others, self.path]
        unlabelled = [path for path in self.others if self.draft.slot(path).problem or not self.draft.labels(path)]
        own: list[list[FieldPath]] = [[]] if self.draft.labels(self.path) else []
        own += [[self.path]] if self.path in self.ruled and self.evidence.has_refusals() else []
        if self.others and self._is_by_selector():
            yield from (partial(self._learn_column, paths, confirmed) for confirmed in own)
            if not (self.evidence.has_new_values() or self.evidence.has_rejected_row()):
                return  # one cell that is struck out is no reason for other rows
        for confirmed in own:
            yield partial(self._learn_whole, paths, [*unlabelled, *confirmed])
            if self.others != unlabelled:
                yield partial(self._learn_whole, paths, [*self.others, *confirmed])

    def _is_by_selector(self) -> bool:
        method = self.evidence.top(self.before).about.get("method")
        return self.draft.method in _SELECTING and (method in _SELECTING or method not in METHODS)

    def _learn_whole(self, paths: list[FieldPath], confirmed: Collection[FieldPath] = ()) -> Wrapper:
        examples = self.evidence.examples(paths, confirmed)
        # The slower methods that `auto` falls back on are not worth it for an exception, or for mere predictions.
        is_exception = self.evidence.has_refusals() and not self.evidence.has_new_values()
        is_quick = bool(self.ruled) and (is_exception or bool(confirmed)) and self._is_by_selector()
        method = "selector" if is_quick else self.draft.method
        learned = learn(examples, self.evidence.studied, method, types=self.evidence.types(paths))
        pages = [example.page for example in examples]
        return self._checked(merged_into(self.before, learned, pages, self.evidence.studied, any_site=True))

    def _learn_column(self, paths: list[FieldPath], confirmed: Collection[FieldPath]) -> Wrapper:
        assert self.before is not None
        examples = self.evidence.examples(paths, confirmed)
        wrapper = revising.with_column(
            self.before, self.path, examples, self.evidence.studied, self.evidence.types(paths)
        )
        if not all(wrapper.fits(example.page) for example in examples):
            raise LearningError("A labelled page is of another design.")
        return self._checked(wrapper)

    def _checked(self, wrapper: Wrapper) -> Wrapper:
        """Striking out one value of a list or a column must not take most of its neighbours along."""
        for page in (
            self.evidence.labelled if self.path in self.ruled and (self.slot.many or len(self.path) > 1) else ()
        ):
            labelling = self.draft.pages[page.name]
            if refusals := labelling.refuses(self.path):
                before, after = (len(values_of(one, page, self.path)) for one in (self.before, wrapper))
                is_denied = labelling.values.get(self.path[0]) == []
                if not is_denied and after < int(_SPARED * (before - refusals)):
                    raise LearningError("No rule leaves out that value and keeps the others.")
        if self.path in self.ruled and not self.slot.adopted and self._only_recalls(wrapper):
            raise LearningError("Only a rule for each example gives them all.")
        return wrapper

    def _only_recalls(self, wrapper: Wrapper) -> bool:
        """Whether it has more alternatives than the present rule, and yet is empty on most pages that one fills."""
        before, after = (
            sum(bool(values_of(one, page, self.path)) for page in self.evidence.studied)
            for one in (self.before, wrapper)
        )
        return (
            len(self.evidence.top(wrapper).rules) > len(self.evidence.top(self.before).rules)
            and 2 * after + 1 < before
            and not self.evidence.has_refusals()
        )

    def _disturbed(self, wrapper: Wrapper) -> list[FieldPath]:
        """The other columns that would not give what they gave. To lose a row that was rejected is no harm."""
        pages = () if self.evidence.has_rejected_row() else (*self.evidence.labelled, *self.evidence.studied)
        return [
            path
            for path in self.others
            if any(values_of(self.before, one, path) != values_of(wrapper, one, path) for one in pages)
        ]


def _problem(opening: str, misses: list[str]) -> str:
    advice = "The table shows your labels on the pages that have them. Picking the value on more pages may help."
    return f"{opening}: {misses[0]}. {advice}" if misses else ""

"""The facts that pages add to a knowledge base."""

import os
import pickle
import sys
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

from unweave.errors import InputError
from unweave.extras import require
from unweave.files import StrPath, replacing
from unweave.knowledge.facts import Fact, Reconciler
from unweave.knowledge.loading import Source, load_knowledge
from unweave.knowledge.model import Knowledge
from unweave.page.responses import as_page
from unweave.wrapper.field import Record
from unweave.wrapper.wrapper import Wrapper

__all__ = ["FACT_SUFFIXES", "Fact", "FactsFile", "facts_file", "page_facts", "save_facts"]

FACT_SUFFIXES = (".ttl", ".nt", ".jsonld")


def page_facts(wrapper: Wrapper, page: Any, knowledge: Source) -> list[Fact]:
    """A page's facts, each new, known or conflicting. For many pages, open the knowledge once with `load_knowledge`."""
    page = as_page(page)
    reading = wrapper.read(page)
    confidences = {name: [match.confidence for match in matches] for name, matches in reading.matches.items()}
    return Reconciler(wrapper.fields, load_knowledge(knowledge)).facts(reading.record, page.name, page.url, confidences)


class FactsFile:
    """Collects the facts of one wrapper's records, in flat memory. `facts_file` makes one."""

    def __init__(self, wrapper: Wrapper, knowledge: Knowledge, spool: IO[bytes]) -> None:
        self._reconciler, self._spool, self._pages = Reconciler(wrapper.fields, knowledge), spool, 0
        self.counts: Counter[str] = Counter()

    def add(
        self,
        record: Record,
        page: str,
        url: str | None = None,
        confidences: Mapping[str, Sequence[float]] | None = None,
    ) -> list[Fact]:
        facts = self._reconciler.facts(record, page, url, confidences or {})
        self.counts.update(fact.status for fact in facts)
        pickle.dump(facts, self._spool)  # the serializer pulls its input, so facts wait in a private scratch file
        self._pages += 1
        return facts

    def summary(self) -> str:
        counts = ", ".join(f"{self.counts[status]:,} {status}" for status in ("new", "known", "conflicting"))
        return f"{self.counts.total():,} facts: {counts}."

    def __iter__(self) -> Iterator[list[Fact]]:
        self._spool.seek(0)
        return (pickle.load(self._spool) for _ in range(self._pages))


@contextmanager
def facts_file(wrapper: Wrapper, source: Source, output: StrPath | None) -> Iterator[FactsFile]:
    """The facts that are added in the block go to `output` when it ends, or as N-Triples to standard output."""
    check_output(source, output)
    knowledge = load_knowledge(source, wrapper.about.get("class") if _is_endpoint(source) else None)
    with TemporaryFile() as spool:
        yield (collected := FactsFile(wrapper, knowledge, spool))
        save_facts(iter(collected), knowledge, output, wrapper.about.get("class", ""))


def save_facts(pages: Iterator[list[Fact]], knowledge: Knowledge, output: StrPath | None, class_: str = "") -> None:
    """Write each page's facts. New subjects are given the class."""
    check_output(knowledge, output)
    from unweave.knowledge.writing import write_facts

    if output is None:
        return write_facts(pages, knowledge, class_, sys.stdout.buffer, ".nt")
    with replacing(output) as scratch, scratch.open("wb") as stream:
        return write_facts(pages, knowledge, class_, stream, Path(output).suffix.lower())


def check_output(source: Source, output: StrPath | None) -> None:
    require("pyoxigraph", "knowledge", "Writing facts")
    if output is None:
        return
    if Path(output).suffix.lower() not in FACT_SUFFIXES:
        raise InputError(f"Facts cannot be written to {output}. End its name in {', '.join(FACT_SUFFIXES)}.")
    if not Path(output).parent.is_dir():
        raise InputError(f"There is no folder {Path(output).parent} for {output}. Make it first.")
    given = source.origin if isinstance(source, Knowledge) else source
    both_exist = isinstance(given, (str, os.PathLike)) and os.path.exists(given) and os.path.exists(output)
    if both_exist and os.path.samefile(str(given), output):
        raise InputError(f"{output} is the knowledge itself, which is never changed. Write the facts to another file.")


def _is_endpoint(source: Source) -> bool:
    return isinstance(source, str) and source.startswith(("http://", "https://"))

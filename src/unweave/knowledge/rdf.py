"""Reading RDF files. They are parsed as a stream and never loaded into a store, which would rewrite their literals."""

import gzip
import json
import re
import zlib
from codecs import BOM_UTF8
from io import BufferedIOBase
from pathlib import Path
from sys import intern
from typing import Any

import pyoxigraph as ox

from unweave.errors import InputError
from unweave.knowledge.graph import XSD, Graph, link_to
from unweave.knowledge.model import Knowledge, Value

_FORMATS = {
    ".ttl": ox.RdfFormat.TURTLE,
    ".nt": ox.RdfFormat.N_TRIPLES,
    ".nq": ox.RdfFormat.N_QUADS,
    ".trig": ox.RdfFormat.TRIG,
    ".jsonld": ox.RdfFormat.JSON_LD,
    ".json": ox.RdfFormat.JSON_LD,
    **dict.fromkeys((".rdf", ".xml", ".owl"), ox.RdfFormat.RDF_XML),
}
_SCHEMA_CONTEXT = re.compile(r"(https?://schema\.org)(?:/|/docs/jsonldcontext\.json(?:ld)?)?")
_PLAIN = (XSD + "string", "http://www.w3.org/1999/02/22-rdf-syntax-ns#langString")
_BASE = "https://unweave.invalid/"  # for relative addresses; the file's own would differ from machine to machine


def read_rdf(path: Path, suffix: str, language: str | None = None) -> Knowledge:
    graph, form = Graph(str(path), language), _FORMATS[suffix]
    try:
        with _open(path) as stream:
            source: Any = _with_known_contexts(stream.read()) if form == ox.RdfFormat.JSON_LD else stream
            parser = ox.parse(source, form, base_iri=_BASE)
            blanks = Blanks()
            for quad in parser:
                add_triple(graph, quad.subject, quad.predicate, quad.object, blanks)
            return graph.finish(dict(parser.prefixes))
    except (SyntaxError, json.JSONDecodeError) as error:
        line = error.lineno or _line_of_fault(path, form)
        where = f"{path}, line {line}" if line else str(path)
        raise InputError(f"{where}: this is not valid {form.name}: {error.msg}. Correct the file.") from None
    except (EOFError, gzip.BadGzipFile, zlib.error, UnicodeError, RecursionError) as error:
        raise InputError(f"{path} cannot be read: {error}. Export or download it again.") from None


def _open(path: Path) -> BufferedIOBase:
    stream = gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb")  # noqa: SIM115
    if stream.peek(3).startswith(BOM_UTF8):
        stream.read(3)
    return stream


class Blanks:
    """Blank nodes are numbered as they come, because a parser names anonymous ones at random."""

    def __init__(self, prefix: str = "b") -> None:
        self._prefix, self._ids = prefix, dict[str, str]()

    def id_of(self, term: Any) -> str:
        if isinstance(term, ox.BlankNode):
            return self._ids.setdefault(term.value, f"_:{self._prefix}{len(self._ids)}")
        return str(term.value)


def add_triple(graph: Graph, subject: Any, predicate: Any, term: Any, blanks: Blanks) -> None:
    """A statement about a statement is passed over."""
    if not isinstance(term, ox.Triple):
        graph.add(blanks.id_of(subject), predicate.value, _value_of(term, blanks))


def _value_of(term: Any, blanks: Blanks) -> Value:
    if not isinstance(term, ox.Literal):
        return link_to(blanks.id_of(term))
    datatype = term.datatype.value
    return Value(term.value, "", "" if datatype in _PLAIN else intern(datatype), term.language or "")


def _with_known_contexts(data: bytes) -> bytes:
    """Nothing is fetched for a remote context. schema.org's, which most files name, is a plain vocabulary."""

    def known(context: Any) -> Any:
        named = _SCHEMA_CONTEXT.fullmatch(context) if isinstance(context, str) else None
        return {"@vocab": f"{named[1]}/", "id": "@id", "type": "@type"} if named else context

    def replace(thing: dict[str, Any]) -> dict[str, Any]:
        if "@context" in thing:
            context = thing["@context"]
            thing["@context"] = [*map(known, context)] if isinstance(context, list) else known(context)
        return thing

    return json.dumps(json.loads(data, object_hook=replace)).encode() if b"//schema.org" in data else data


class _Lines:
    """Hands a parser one line at a time, and counts them."""

    def __init__(self, stream: BufferedIOBase) -> None:
        self.stream, self.count, self._ended = stream, 0, True

    def read(self, size: int = -1) -> bytes:
        line = self.stream.readline(size)
        self.count += self._ended and bool(line)
        self._ended = line.endswith(b"\n")
        return line


def _line_of_fault(path: Path, form: ox.RdfFormat) -> int | None:
    """The XML parser gives no position, so see how far it reads."""
    if form != ox.RdfFormat.RDF_XML:
        return None
    with _open(path) as stream:
        lines: Any = _Lines(stream)
        try:
            for _ in ox.parse(lines, form, base_iri=_BASE):
                pass
        except SyntaxError:
            return int(lines.count)
    return None

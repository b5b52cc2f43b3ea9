import gzip
import json
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import httpx2
import openpyxl
import pyoxigraph as ox
import pytest
from known_sites import PLAYERS, league_page, shown, turtle

import unweave
from unweave import InputError
from unweave.api.knowledge import list_classes, load_knowledge, read_dictionary
from unweave.knowledge.sparql import Endpoint

TURTLE = turtle(PLAYERS[:12])
PREFIXES = """@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix ex: <http://sport.example/> .
@prefix dbo: <http://dbpedia.org/ontology/> . @prefix dbp: <http://dbpedia.org/property/> .
@prefix dbr: <http://dbpedia.org/resource/> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix wd: <http://www.wikidata.org/entity/> . @prefix wdt: <http://www.wikidata.org/prop/direct/> .
"""


def contents(knowledge):
    return {
        entity.id: (entity.names, entity.types, {name: set(values) for name, values in entity.facts.items()})
        for entity in knowledge.entities.values()
    }


def saved(folder, name, content):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / name


@pytest.mark.parametrize("packed", ["", ".gz"])
@pytest.mark.parametrize("suffix", ["nt", "ttl", "rdf", "jsonld"])
def test_every_rdf_format_gives_the_same_entities(tmp_path, suffix, packed):
    data = ox.serialize(ox.parse(TURTLE, ox.RdfFormat.TURTLE), format=ox.RdfFormat.from_extension(suffix))
    path = saved(tmp_path, f"kb.{suffix}{packed}", gzip.compress(data) if packed else b"\xef\xbb\xbf" + data)
    assert contents(load_knowledge(path)) == contents(load_knowledge(saved(tmp_path, "plain.ttl", TURTLE)))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("kb.ttl", PREFIXES.replace("\n", " ") + '\n\nex:a ex:b "open .\n'),
        ("kb.nt", '<a:a> <a:b> "c" .\n\n<a:a> b "c" .\n'),
        ("kb.jsonld", '{"@id": "a:a",\n\n "a:b": }'),
        ("kb.rdf", '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">\n\n<no:Such/>\n\n</rdf:RDF>'),
    ],
)
def test_broken_rdf_names_its_file_and_line(tmp_path, name, content):
    with pytest.raises(InputError, match=f"{name}, line 3"):
        load_knowledge(saved(tmp_path, name, content))


def test_a_cut_archive_an_empty_file_and_too_many_triples_are_refused(tmp_path, monkeypatch):
    with pytest.raises(InputError, match=r"kb\.ttl\.gz"):
        load_knowledge(saved(tmp_path, "kb.ttl.gz", gzip.compress(TURTLE.encode())[:200]))
    with pytest.raises(InputError, match="no entity"):
        load_knowledge(saved(tmp_path, "kb.nt", ""))
    monkeypatch.setattr("unweave.knowledge.graph.MOST_TRIPLES", 10)
    with pytest.raises(InputError, match="limit of 10 triples"):
        load_knowledge(saved(tmp_path, "kb.ttl", TURTLE))


def test_dbpedias_names_redirects_and_clashing_predicates(tmp_path):
    facts = """<http://dbpedia.org/resource/Dune_(novel)> a dbo:Book ; dbo:author dbr:Frank_Herbert ;
        dbp:author "F. Herbert" ; dbp:code 007 ; dbo:wikiPageID 5 .
        dbr:Arrakis_novel dbo:wikiPageRedirects <http://dbpedia.org/resource/Dune_(novel)> ."""
    knowledge = load_knowledge(saved(tmp_path, "kb.ttl", PREFIXES + facts), "dbo:Book")
    assert knowledge.subjects[0].names == ["Dune (novel)", "Arrakis novel"]
    samples = {own.name: own.samples for own in list_classes(knowledge)[0].properties}
    assert samples == {"dbo_author": ("Frank Herbert",), "dbp_author": ("F. Herbert",), "code": ("007",)}


def test_wikidatas_types_aliases_and_languages(tmp_path):
    facts = """wd:Q1 wdt:P31 wd:Q571 ; skos:altLabel "Dune I"@en ; rdfs:label "Der Wüstenplanet"@de, "Dune"@en ;
        wdt:P50 wd:Q2 . wd:Q2 rdfs:label "Frank Herbert"@mul .
        wd:Q571 rdfs:label "book"@en . wd:P50 rdfs:label "author"."""
    path = saved(tmp_path, "kb.ttl", PREFIXES + facts)
    assert load_knowledge(path, "book").subjects[0].names == ["Dune", "Der Wüstenplanet", "Dune I"]
    assert load_knowledge(path, language="de").subjects[0].names == ["Der Wüstenplanet"]
    assert [(own.name, own.title) for own in list_classes(path)[0].properties] == [("P50", "author")]


def test_schema_orgs_context_is_known_without_fetching_it(tmp_path):
    book = {"@type": "Book", "name": "Dune", "alternateName": "Dune I", "author": {"@type": "Person", "name": "Frank"}}
    path = saved(tmp_path, "kb.json", json.dumps({"@context": "https://schema.org"} | book))
    (books,) = list_classes(path, "Book")
    assert (books.samples, books.properties[0].links_to) == (("Dune",), ("https://schema.org/Person",))
    with pytest.raises(InputError, match=r"has no class 'Bok'\. It has Book"):
        load_knowledge(path, "Bok")


def test_tables_give_the_same_entities(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Book title", "authors", "isbn"], ["Omens", "Ann Lee; Bo Ek", 9780441013593]):
        book.active.append(row)
    book.save(tmp_path / "kb.xlsx")
    line = {"Book title": "Omens", "authors": ["Ann Lee", "Bo Ek"], "isbn": "9780441013593"}
    expected = contents(load_knowledge(saved(tmp_path, "kb.jsonl", json.dumps(line))))
    assert [names for names, _, _ in expected.values()] == [["Omens"]]
    text = 'Book title,authors,isbn\nOmens,"[""Ann Lee"", ""Bo Ek""]",9780441013593\n'
    assert contents(load_knowledge(saved(tmp_path, "kb.csv", text))) == expected
    assert contents(load_knowledge(tmp_path / "kb.xlsx")) == expected


def test_a_tables_marks_for_no_value_are_not_facts(tmp_path):
    knowledge = load_knowledge(saved(tmp_path, "kb.csv", "name,price\nA,n/a\nB,#DIV/0!\nC,NULL\nD,4\n"))
    assert [entity.name for entity in knowledge.entities.values() if entity.facts] == ["D"]


def test_a_dictionary_is_the_column_that_is_named_as_its_field(tmp_path):
    table = saved(tmp_path, "books.csv", "id,Title\n1,Omens\n2,Salt Roads\n")
    assert read_dictionary(table, "title") == ["Omens", "Salt Roads"]
    assert read_dictionary(saved(tmp_path, "bare.csv", "Omens\nSalt Roads\n"), "title") == ["Omens", "Salt Roads"]


@pytest.fixture(scope="module")
def endpoint():
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    command = [Path(sys.executable).with_name("oxigraph"), "serve", "--bind", address]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as server:
        try:
            for _ in range(300):
                with suppress(httpx2.ConnectError):
                    httpx2.post(
                        f"http://{address}/store?default", content=TURTLE, headers={"Content-Type": "text/turtle"}
                    )
                    break
                time.sleep(0.1)
            yield f"http://{address}/query"
        finally:
            server.kill()


def test_an_endpoint_read_in_pages_gives_what_the_file_does(endpoint, tmp_path):
    expected = contents(load_knowledge(saved(tmp_path, "kb.ttl", TURTLE)))
    reader = Endpoint(endpoint, page_rows=7)
    assert contents(reader.read(None)) == contents(reader.read("http://sport.example/Player")) == expected
    reader.close()


def test_listing_and_learning_from_an_endpoint(endpoint):
    assert [(found.name, found.count) for found in list_classes(endpoint)] == [("Player", 12), ("Team", 4)]
    wrapper = unweave.learn_from_knowledge(map(league_page, PLAYERS[:16]), endpoint, class_="Player")
    assert wrapper.extract(league_page(PLAYERS[40])).items() >= shown(PLAYERS[40]).items()


def test_a_class_stays_text_in_a_query(endpoint):
    with pytest.raises(InputError, match="not a valid address"):
        load_knowledge(endpoint, "http://sport.example/Player> } UNION { ?s ?p <a:b")


@contextmanager
def answering(*answers):
    """Each answer is a status, headers and a body; with a status of None, nothing is sent."""
    waiting, over = list(answers), threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            status, headers, body = waiting.pop(0) if len(waiting) > 1 else waiting[0]
            if status is None:
                over.wait()
                return
            self.send_response(status)
            for name, value in (headers | {"Content-Length": len(body)}).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        reader = Endpoint(f"http://127.0.0.1:{server.server_port}/sparql", timeout=0.2 if answers[0][0] is None else 30)
        try:
            yield reader
        finally:
            reader.close()
            over.set()
            server.shutdown()


def rows_of(*rows):
    """An answer with the columns s, p, o, q and v, in which "_:" starts a blank node and "a:" an address."""
    kinds = {"_:": "bnode", "a:": "uri", "ht": "uri"}
    terms = [[{"type": kinds.get(x[:2], "literal"), "value": x.removeprefix("_:")} for x in row] for row in rows]
    bindings = [dict(zip("spoqv", row)) for row in terms]
    return 200, {}, json.dumps({"head": {"vars": list("spoqv")}, "results": {"bindings": bindings}}).encode()


def test_a_blank_nodes_label_holds_only_within_its_answer():
    label = "http://www.w3.org/2000/01/rdf-schema#label"
    first, second = (
        rows_of((f"a:{book}", "a:by", "_:nodeID://b0", label, name)) for book, name in [("one", "Ann"), ("two", "Bo")]
    )
    with answering(rows_of(), first, second, rows_of()) as reader:
        knowledge = reader.read(None)
    authors = [knowledge.spellings(knowledge.entities[book].facts["a:by"][0]) for book in ("a:one", "a:two")]
    assert authors == [["Ann"], ["Bo"]]


def test_a_redirected_query_is_posted_again_and_may_be_answered_in_xml():
    xml = (
        b'<sparql xmlns="http://www.w3.org/2005/sparql-results#"><head><variable name="c"/><variable name="n"/></head>'
        b'<results><result><binding name="c"><uri>a:Book</uri></binding>'
        b'<binding name="n"><literal>3</literal></binding></result></results></sparql>'
    )
    moved, answer = (301, {"Location": "/query"}, b""), (200, {"Content-Type": "application/sparql-results+xml"}, xml)
    with answering(moved, answer) as reader:
        assert reader.classes() == {"a:Book": 3}


def test_a_server_that_will_not_page_a_sorted_answer_is_asked_another_way():
    refusal = (500, {}, b"Virtuoso 22023 Error SR353: too many rows to sort")
    with answering(rows_of(), refusal, rows_of(("a:one", "a:pages", "12")), rows_of()) as reader:
        assert list(reader.read(None).entities) == ["a:one"]


def test_retry_after_is_obeyed():
    past, start = {"Retry-After": "Wed, 21 Oct 2015 07:28:00 GMT"}, time.monotonic()
    with answering((429, {"Retry-After": "1"}, b""), (503, past, b""), rows_of()) as reader:
        assert reader.classes() == {}
    assert time.monotonic() - start >= 1


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ((None, {}, b""), "no answer in 0.2 s"),
        ((429, {"Retry-After": "9000"}, b""), "no request for 9,000 s"),
        ((503, {"Retry-After": "0"}, b"busy"), "answered 503"),
        ((200, {"X-SQL-State": "S1TAT"}, b""), "a part of its answer"),
        ((200, {"Content-Type": "application/sparql-results+json"}, b'{"head": {'), "not valid"),
        ((200, {}, b"<html>Welcome"), "does not answer as a SPARQL endpoint"),
    ],
)
def test_a_failing_endpoint_is_explained(answer, message):
    with answering(answer) as reader, pytest.raises(InputError, match=message):
        reader.classes()

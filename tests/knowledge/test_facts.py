import json

import pyoxigraph as ox
import pytest
from click.testing import CliRunner
from known_sites import PLAYERS, fan_page, known, league_page, roster_page, shown, turtle
from shop import BOOKSHOP

import unweave
from unweave.api.facts import page_facts
from unweave.api.growing import grow
from unweave.api.knowledge import load_knowledge
from unweave.cli import main

EX = "http://sport.example/"


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    path = tmp_path_factory.mktemp("knowledge") / "kb.ttl"
    path.write_text(turtle(PLAYERS[:12]))
    return path


@pytest.fixture(scope="module")
def wrapper(source):
    return unweave.learn_from_knowledge(map(league_page, PLAYERS[:20]), source)


def facts_of(wrapper, source, player):
    return {fact.field: fact for fact in page_facts(wrapper, league_page(player), source)}


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def saved(folder, pages):
    folder.mkdir()
    for number, page in enumerate(pages):
        (folder / f"{number:02}.html").write_text(page.markup, "utf-8")
    return folder


def test_facts_are_known_conflicting_or_new(wrapper, source):
    facts = facts_of(wrapper, source, PLAYERS[0] | {"phone": "(555) 777-0000", "skills": ["Juggling"]})
    assert {fact.subject for fact in facts.values()} == {EX + "player0"}
    assert {name: fact.status for name, fact in facts.items() if fact.status != "known"} == {
        "phone": "conflicting",
        "skills": "new",
    }
    assert facts["phone"].known == (known(PLAYERS[0])["phone"],)
    assert facts["height"].text == shown(PLAYERS[0])["height"]


def test_a_new_subject_gets_a_stable_address_typed_values_and_links(wrapper, source):
    player = PLAYERS[40] | {"team": "River Otters"}
    facts = facts_of(wrapper, source, player)
    assert facts["name"].subject == facts_of(wrapper, source, player | {"inches": 70})["name"].subject
    assert facts["name"].subject != facts_of(wrapper, source, PLAYERS[41])["name"].subject
    assert {fact.status for fact in facts.values()} == {"new"}
    assert facts["team"].value.entity == EX + "team2"
    assert (facts["born"].value.text, facts["born"].value.datatype[-5:]) == (player["born"].isoformat(), "#date")


def test_a_namesake_whose_facts_conflict_is_a_new_entity(wrapper, source):
    namesake = PLAYERS[40] | {"name": PLAYERS[0]["name"], "team": "New Club", "inches": 60, "skills": ["Juggling"]}
    assert facts_of(wrapper, source, namesake)["name"].subject.startswith("urn:unweave:entity:")


def test_each_row_of_a_list_has_its_own_subject():
    knowledge = load_knowledge([known(player) for player in PLAYERS[:6]])
    page = roster_page(PLAYERS[:10])
    facts = page_facts(unweave.learn_from_knowledge([page], knowledge), page, knowledge)
    assert [fact.status for fact in facts if fact.field == "height"] == ["known"] * 6 + ["new"] * 4


@pytest.mark.parametrize("suffix", ["ttl", "nt", "jsonld"])
def test_extract_writes_facts_in_the_knowledges_vocabulary(wrapper, source, tmp_path, suffix):
    name = 'Eve "> . <a:x> <a:y> \\ Zed'
    players = [PLAYERS[0] | {"phone": "(555) 777-0000"}, PLAYERS[40] | {"name": name}]
    wrapper.save(tmp_path / "site.json")
    before, output = source.read_bytes(), tmp_path / f"facts.{suffix}"
    pages = saved(tmp_path / "odd name", map(league_page, players))
    result = run("extract", tmp_path / "site.json", pages, "--knowledge", source, "-o", output)
    assert (result.exit_code, "1 conflicting" in result.stderr, source.read_bytes()) == (0, True, before)
    store = ox.Store()
    store.load(path=output)
    prefixes = {"ex": EX, "u": "urn:unweave:term:", "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#"}

    def values(pattern):
        return [row["v"].value for row in store.query(f"SELECT ?v WHERE {{ {pattern} }}", prefixes=prefixes)]

    assert values("?s a ex:Player ; <http://www.w3.org/2000/01/rdf-schema#label> ?v") == [name]
    assert values('?f u:status "conflicting" ; rdf:object ?v ; u:confidence ?c') == ["(555) 777-0000"]
    assert values('?f u:status "conflicting" ; <http://www.w3.org/ns/prov#wasDerivedFrom> ?v')[0].endswith("00.html")
    assert values("ex:player0 ex:phone ?v") == []


@pytest.mark.parametrize(("name", "message"), [("kb.ttl", "kb.ttl"), ("facts.pdf", ".ttl, .nt, .jsonld, .csv")])
def test_a_wrong_output_is_refused(wrapper, source, tmp_path, name, message):
    wrapper.save(tmp_path / "site.json")
    before, pages = source.read_bytes(), saved(tmp_path / "pages", [league_page(PLAYERS[0])])
    result = run("extract", tmp_path / "site.json", pages, "--knowledge", source, "-o", source.with_name(name))
    assert (result.exit_code, message in result.stderr, source.read_bytes()) == (2, True, before)


def test_classes_lists_counts_samples_and_links(source):
    lines = run("classes", source).stdout.split("\n")
    assert lines[0].startswith("Player (12)  Ada Marsh | ")
    assert lines[1].split()[:4] == ["team", "→", "Team", "12"]
    assert json.loads(run("classes", source, "--class", "Team", "--json").stdout)["properties"][0]["name"] == "town"


def test_learn_writes_no_wrapper_without_overlap(source, tmp_path):
    pages = saved(tmp_path / "pages", map(fan_page, PLAYERS[30:36]))
    result = run("learn", "--knowledge", source, pages, "-o", tmp_path / "site.json")
    assert (result.exit_code, "0 of 6 pages" in result.stderr, (tmp_path / "site.json").exists()) == (2, True, False)


def test_one_site_teaches_the_next_that_the_seed_cannot(source, tmp_path):
    fans = saved(tmp_path / "fans", map(fan_page, PLAYERS[14:30]))
    league = saved(tmp_path / "league", map(league_page, PLAYERS[:20]))
    apart = saved(tmp_path / "apart", map(fan_page, PLAYERS[50:55]))
    result = run("grow", fans, league, apart, "--knowledge", source, "-o", tmp_path / "out")
    assert result.exit_code == 1
    assert all(
        text in result.stderr for text in ("fans: learned in round 2", "apart: not learned", "agrees with 6 of 6")
    )
    last = json.loads((tmp_path / "out" / "fans.jsonl").read_text().splitlines()[-1])
    assert all(last[name] == known(PLAYERS[29])[name] for name in ("name", "team", "height", "born"))
    assert len(load_knowledge(tmp_path / "out" / "facts.ttl", "Player").subjects) == 18


def test_growing_from_one_labelled_site():
    examples = [unweave.Example(league_page(player), shown(player)) for player in PLAYERS[:2]]
    growth = grow({"fans": map(fan_page, PLAYERS[8:20]), "league": map(league_page, PLAYERS[:14])}, examples=examples)
    assert [(site.name, site.round) for site in growth.sites] == [("league", 0), ("fans", 1)]
    fans = growth.sites[1]
    assert fans.wrapper.extract(fan_page(PLAYERS[50]))["born"] == known(PLAYERS[50])["born"]
    assert (fans.counts["known"], fans.counts["new"], fans.counts["conflicting"]) == (24, 24, 0)


def test_written_facts_teach_again_without_their_statements(tmp_path):
    wrapper = unweave.learn_from_knowledge((BOOKSHOP / "pages").iterdir(), BOOKSHOP / "catalogue.csv")
    unweave.extract(wrapper, BOOKSHOP / "pages").save_facts(BOOKSHOP / "catalogue.csv", tmp_path / "facts.ttl")
    again = unweave.learn_from_knowledge((BOOKSHOP / "redesign").iterdir(), tmp_path / "facts.ttl")
    assert {field.name for field in again.fields} == {"name", "publisher", "isbn", "genre"}

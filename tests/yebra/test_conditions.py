import json
import os
import subprocess
import sys

import pytest

import unweave
from unweave import Example, InputError, Page
from unweave.features import feature, registry, text
from unweave.wrapper.wrapper import loads

MARKUP = '<p class="a"><i>one</i><i class="b">three</i></p><p><i class="b">ten</i><i hidden>six</i></p>'


def file_with(**rule):
    field = {"name": "words", "many": True, "rules": [{"kind": "conditions", "among": "i", **rule}]}
    return json.dumps({"format": 1, "fields": [field]}).encode()


def when(name, test, value, *of, take=True):
    return {"when": [{"feature": name, "test": test, "value": value, "of": of}], "take": take}


@pytest.mark.parametrize(
    ("clauses", "words", "description"),
    [
        ([{}], ["one", "three", "ten"], "`i`"),
        ([when("classes", "has", "b")], ["three", "ten"], 'if its classes include "b"'),
        ([when("classes", "lacks", "a", "parent")], ["ten"], 'if its parent\'s classes do not include "a"'),
        ([when("tag", "is", None, "left")], ["one", "ten"], "if its left sibling's tag is none"),
        ([when("length", "above", 3)], ["three"], "if its length is above 3"),
        ([when("length", "at most", 0, "left")], ["one", "ten"], "if its left sibling's length is at most 0"),
        ([when("text_before", "is", "ONE:")], ["three"], 'if its text before is "ONE:"'),
        (
            [when("length", "is", 5, take=False), when("classes", "has", "b")],
            ["ten"],
            'unless its length is 5, else if its classes include "b"',
        ),
    ],
)
def test_a_written_rule(clauses, words, description):
    wrapper = loads(file_with(clauses=clauses))
    assert wrapper.extract(Page(MARKUP)) == {"words": words}
    assert wrapper.describe().endswith(description)


@pytest.mark.parametrize(
    ("rule", "complaint"),
    [
        ({"among": "i[", "clauses": []}, "not a valid wrapper"),
        ({"among": "", "clauses": []}, '"among"'),
        ({"clauses": [when("tag", "is", "p", "uncle")]}, "relations parent, left"),
        ({"clauses": [when("tag", "is", "p", *["parent"] * 99)]}, "up to 32"),
        ({"clauses": [when("tag", "above", 3)]}, 'tag takes the test "is" or "is not"'),
        ({"clauses": [when("length", "above", "3")]}, "with a float value"),
        ({"clauses": [{}] * 501}, "at most 500 conditions"),
        ({"clauses": [when("os.system", "is", "x")]}, "feature 'os.system', which is not in the catalogue"),
    ],
)
def test_a_faulty_rule_is_refused_on_loading(rule, complaint):
    with pytest.raises(InputError, match=complaint):
        loads(file_with(**rule))


@pytest.fixture
def own_catalogue(monkeypatch):
    monkeypatch.setattr(registry, "_features", dict(registry._features))


def words_page(*words):
    return Page("".join(f"<p>{word}</p>" for word in words))


@pytest.mark.usefixtures("own_catalogue")
def test_a_users_feature_is_learned_and_is_needed_to_load():
    @feature("flag")
    def palindrome(page, node):
        return text(page, node) == text(page, node)[::-1]

    examples = [
        Example(words_page("stone", "level", "brick"), {"word": "level"}),
        Example(words_page("radar", "sonar", "laser"), {"word": "radar"}),
    ]
    wrapper = unweave.learn(examples, method="yebra")
    assert wrapper.describe() == "word: the text of `p` if its palindrome is true"
    assert wrapper.extract(words_page("boat", "ship", "kayak"), force=True) == {"word": "kayak"}
    del registry._features["palindrome"]
    with pytest.raises(InputError, match=r"'palindrome'.*Import the module that defines it"):
        loads(wrapper.dumps())


@pytest.mark.usefixtures("own_catalogue")
def test_a_rule_computes_only_the_features_that_it_tests():
    asked = []

    @feature("flag")
    def watched(page, node):
        asked.append(node.text)
        return True

    conditions = [*when("length", "is", 5)["when"], *when("watched", "is", True)["when"]]
    loads(file_with(clauses=[{"when": conditions}])).extract(Page(MARKUP))
    assert asked == ["three"]


@pytest.mark.usefixtures("own_catalogue")
def test_mistakes_in_a_users_feature_are_named():
    with pytest.raises(InputError, match=r"'colour'\. Choose one of word, words"):
        feature("colour")
    with pytest.raises(InputError, match="already has a feature 'tag'"):

        @feature("word")
        def tag(page, node):
            return "p"

    @feature("words")
    def listed(page, node):
        return ["a"]

    with pytest.raises(InputError, match=r"'listed'.*must return frozenset, not list"):
        unweave.learn([Example(words_page("a", "b"), {"word": "a"})], method="yebra")


def test_an_installed_feature_is_found_and_extraction_loads_no_learner(tmp_path):
    (tmp_path / "shouting.py").write_text(
        "from unweave.features import feature\n"
        "@feature('flag')\ndef shouts(page, node):\n    return node.text.isupper()\n"
    )
    (installed := tmp_path / "shouting-1.dist-info").mkdir()
    (installed / "METADATA").write_text("Name: shouting\nVersion: 1\n")
    (installed / "entry_points.txt").write_text("[unweave.features]\nshouting = shouting\n")
    (tmp_path / "site.json").write_bytes(file_with(clauses=[when("shouts", "is", True)]))
    program = (
        "import sys, unweave; print(unweave.load('site.json').extract(unweave.Page('<i>a</i><i>B</i>')));"
        "print([name for name in sys.modules if name.startswith(('numpy', 'unweave.learners'))])"
    )
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    done = subprocess.run(
        [sys.executable, "-c", program], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert done.stdout.splitlines() == ["{'words': ['B']}", "[]"], done.stderr

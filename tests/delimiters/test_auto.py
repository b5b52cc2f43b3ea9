import pytest

import unweave
from unweave import Example, LearningError, Page
from unweave.errors import NoRule
from unweave.labels import Learned
from unweave.learning import method_choice
from unweave.wrapper.select import Select


def reasons(wrapper):
    return [notice.text for notice in wrapper.notices if "learned with" in notice.text]


def book(title):
    return Page(f'<nav class="menu">Shop</nav><h1 class="title">{title}</h1><!-- stock: {len(title)}7 left -->')


def test_an_ordinary_site_asks_the_selector_learner_once(monkeypatch):
    asked, learner = [], method_choice.learner
    monkeypatch.setattr(method_choice, "learner", lambda method: asked.append(method) or learner(method))
    wrapper = unweave.learn([Example(book(title), {"title": title}) for title in ("Emma", "Ivanhoe", "Kim")])
    assert (asked, wrapper.fields[0].about["method"], reasons(wrapper)) == (["selector"], "selector", [])


def test_each_field_gets_its_own_method():
    wrapper = unweave.learn([Example(book("Emma"), {"title": "Emma", "stock": "47"})])
    assert [field.about["method"] for field in wrapper.fields] == ["selector", "delimiters"]
    assert reasons(wrapper) == [
        "learned with the delimiters method, because some of its values stand only in the source"
    ]
    assert wrapper.extract(book("Ivanhoe")) == {"title": "Ivanhoe", "stock": "77"}


def test_rows_inside_one_text_fall_to_delimiters():
    def log(*rows):
        return Page("<p>Log " + " ".join(f"{{who={who};what={what}}}" for who, what in rows) + "</p>")

    rows = [{"who": "ann", "what": "in"}, {"who": "bo", "what": "out"}]
    wrapper = unweave.learn([Example(log(*(row.values() for row in rows)), {"rows": rows})])
    assert wrapper.fields[0].about["method"] == "delimiters"
    assert wrapper.extract(log(("cy", "up")), force=True) == {"rows": [{"who": "cy", "what": "up"}]}


def replacing(monkeypatch, **stand_ins):
    learner = method_choice.learner
    monkeypatch.setattr(method_choice, "learner", lambda method: stand_ins.get(method) or learner(method))


def failing(field, lessons, pages):
    raise NoRule(f"No rule for {field.name}")


def test_yebra_is_the_last_resort(monkeypatch):
    replacing(monkeypatch, selector=failing, delimiters=failing)
    wrapper = unweave.learn([Example(book("Emma"), {"title": "Emma"})])
    assert wrapper.fields[0].about["method"] == "yebra"
    assert wrapper.extract(book("Kim")) == {"title": "Kim"}


def test_a_fragile_selector_that_fails_unseen_examples_is_replaced(monkeypatch):
    real = method_choice.learner("selector")

    def remembering(field, lessons, pages):
        """Right only when it has seen every example."""
        return Learned(real(field, lessons, pages).rules if len(lessons) == 3 else (Select(),), fragile=True)

    replacing(monkeypatch, selector=remembering)
    wrapper = unweave.learn([Example(book(title), {"title": title}) for title in ("Emma", "Ivanhoe", "Kim")])
    assert wrapper.fields[0].about["method"] == "delimiters"
    assert "not trained on" in reasons(wrapper)[0]


def test_when_all_fail_the_error_says_so(monkeypatch):
    replacing(monkeypatch, selector=failing, delimiters=failing, yebra=failing)
    with pytest.raises(LearningError, match=r"No rule for title\. The delimiters and yebra methods do no better"):
        unweave.learn([Example(book("Emma"), {"title": "Emma"})])

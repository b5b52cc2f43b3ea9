"""Input past a stated limit is refused, and no rule can keep a page for ever."""

import json

import pytest
from shop import learn, page

import unweave
from unweave import limits
from unweave.wrapper.wrapper import loads


def wrapper_of(field):
    return loads(json.dumps({"format": 1, "fields": [field]}).encode())


def select(*steps):
    return {"kind": "select", "find": list(steps)}


def test_learning_past_its_time_is_refused_with_the_remedy(monkeypatch):
    monkeypatch.setenv("UNWEAVE_LEARNING_SECONDS", "0")
    with pytest.raises(unweave.UnweaveError, match=r"limit of 0 s.*UNWEAVE_LEARNING_SECONDS"):
        learn(("<h1>Pan</h1>", {"name": "Pan"}))


def test_unclosed_formatting_that_would_fill_the_memory_is_refused():
    markup = "<p>" + "".join(f"<b id={number}>" for number in range(400)) + "<p>x" * 300_000
    with pytest.raises(unweave.InputError, match="unclosed formatting tags"):
        unweave.Page(markup).root.select("p")


def test_a_large_old_page_with_unclosed_fonts_is_read():
    markup = "<table>" + "<tr><td><font size=2>A cell with a few words in it<td><b>And another" * 20_000
    assert len(unweave.Page(markup).root.select("tr")) == 20_000


def test_rows_that_multiply_without_end_are_stopped(monkeypatch):
    monkeypatch.setattr(limits, "PAGE_SECONDS", 0.05)
    field, rule = {"name": "a"}, select()
    for _ in range(6):
        everything = select({"go": "xpath", "xpath": "//*"})
        field = {"name": "a", "many": True, "columns": [field]}
        rule = {"kind": "rows", "each": everything, "cells": {"a": [rule]}}
    with pytest.raises(unweave.InputError, match="passed their limit"):
        wrapper_of(field | {"rules": [rule]}).extract(page("<p>x</p>" * 100))


@pytest.mark.parametrize("xpath", ["//*[count(//*[count(//*)])]", "//p[re:test(., '(a+)+$')]", "//p[matches(., 'a')]"])
def test_an_xpath_that_could_take_for_ever_is_refused(xpath):
    with pytest.raises(unweave.InputError, match="no further path"):
        wrapper_of({"name": "a", "rules": [select({"go": "xpath", "xpath": xpath})]})


def test_a_plain_xpath_runs():
    step = {"go": "xpath", "xpath": "//dt[normalize-space(.)='Size: S/M']/following-sibling::dd[1]"}
    wrapper = wrapper_of({"name": "a", "rules": [select(step)]})
    assert wrapper.extract(page("<dl><dt>Size: S/M</dt><dd>4</dd></dl>")) == {"a": "4"}


def test_json_references_in_a_circle_end():
    things = [{"@id": "a", "@type": "List", "itemListElement": [{"@id": "a"}] * 50}]
    source = f'<script type="application/ld+json">{json.dumps(things)}</script>'
    rule = {"kind": "json", "document": "ld:List", "path": ["itemListElement"] * 30}
    assert wrapper_of({"name": "a", "rules": [rule]}).extract(source) == {"a": None}


def test_rows_that_nest_past_the_limit_are_not_lost_in_silence():
    def hits(count):
        return "".join(f'<div class="hit"><h2>Pan {n}</h2><span class="cost">${n}.50</span>' for n in range(count))

    wrapper = learn((hits(700), {"rows": [{"name": f"Pan {n}", "cost": f"${n}.50"} for n in (0, 1)]}))
    assert len(wrapper.extract(page(hits(490)))["rows"]) == 490
    with pytest.raises(unweave.InputError, match="deeper than the limit of 512"):
        wrapper.extract(page(hits(700)))
    assert len(wrapper.extract(page(hits(700)), force=True)["rows"]) > 490


def test_deep_nesting_refuses_a_page_only_if_a_value_may_be_in_it():
    item = '<div class="item"><h1 class="name">Pan</h1><p class="cost">$4</p></div>'
    filler = "<p>Care and use</p>" * 1000
    wrapper = learn((item + filler, {"name": "Pan", "cost": "$4"}))
    assert wrapper.extract(page(item + "<div>" * 520)) == {"name": "Pan", "cost": "$4"}
    with pytest.raises(unweave.InputError, match="deeper than the limit"):
        wrapper.extract(page("<div>" * 520 + item.replace("</h1>", "")))
    assert wrapper.extract(page("<div>" * 520 + item + filler)) == {"name": "Pan", "cost": "$4"}  # read from windows

import pytest

import unweave
from unweave import InputError, Page, Wrapper
from unweave.learning.merging import merged_into
from unweave.wrapper.field import Field
from unweave.wrapper.select import Select
from unweave.wrapper.steps import Find
from unweave.wrapper.template import Template

PAGE = Page('<a href="//teas.example">Home</a><h1>Assam</h1><b>3.50</b><i>India</i>')
FOREIGN = Page("<main><u>Oolong</u></main>", name="foreign.html")
FRAME = ("//teas.example",)


def wrapper_of(template, **selectors):
    return Wrapper([Field(name, rules=(Select(find=(Find(css),)),)) for name, css in selectors.items()], [template])


@pytest.mark.parametrize(("telling", "kept"), [((), ("name",)), (("price",), ("name", "price"))])
def test_a_field_tells_a_page_only_while_its_new_rule_does(telling, kept):
    old = wrapper_of(Template(frame=FRAME, telling=("name", "price")), name="h1", price="i")
    merged = merged_into(old, wrapper_of(Template(telling=telling), price="b"), [PAGE])
    assert merged.extract(PAGE) == {"name": "Assam", "price": "3.50"}
    assert [(one.frame, one.telling) for one in merged.templates] == [(FRAME, kept)]


def test_with_every_rule_replaced_the_order_stays_and_the_fit_test_is_the_new_one():
    old, new = wrapper_of(Template(), name="b", price="i"), wrapper_of(Template(frame=FRAME), price="b", name="h1")
    merged = merged_into(old, new, [PAGE])
    assert list(merged.extract(PAGE).items()) == [("name", "Assam"), ("price", "3.50")]
    assert merged.templates == new.templates


def test_another_sites_page_is_refused_unless_any_will_do():
    old, new = (
        wrapper_of(Template(frame=FRAME), name="h1"),
        unweave.learn([unweave.Example(FOREIGN, {"tea": "Oolong"})]),
    )
    with pytest.raises(InputError, match="not of the wrapper's site"):
        merged_into(old, new, [FOREIGN])
    assert merged_into(old, new, [FOREIGN], any_site=True).extract(FOREIGN) == {"name": None, "tea": "Oolong"}

import datetime
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Annotated, Literal

import pydantic
import pytest
from loopback import SHOP

import unweave
from unweave import InputError
from unweave.examples.example import fields_of
from unweave.learning.models import apply_model
from unweave.wrapper.field import Field


@dataclass
class Edition:
    format: Literal["Paperback", "Hardback", "E-book"]
    price: Decimal


@dataclass
class PlainBook:
    title: str
    authors: "list[str]"
    pages: Annotated[int, "printed"] | None
    published: datetime.date
    editions: tuple[Edition, ...]
    notes: list[str] = field(default_factory=list)


class CheckedBook(pydantic.BaseModel):
    title: str
    authors: list[str]
    pages: pydantic.PositiveInt | None
    published: datetime.date
    editions: list[Edition]
    notes: list[str] = []


@dataclass
class Comment:
    text: str
    replies: "list[Comment]" = field(default_factory=list)


@dataclass
class Endless:
    inner: "list[Endless]"


RECORD = {
    "pages": "280",
    "title": "Frankenstein",
    "authors": "Mary Shelley",
    "published": "March 11, 2018",
    "editions": [{"format": "Paperback", "price": "$7.50"}],
}


@pytest.mark.parametrize("model", [PlainBook, CheckedBook])
def test_a_model_gives_order_shapes_and_types(model):
    fields, types = apply_model(model, fields_of([RECORD]))
    editions = Field("editions", True, (Field("format"), Field("price")))
    assert fields == (Field("title"), Field("authors", True), Field("pages"), Field("published"), editions)
    assert types == {"pages": "integer", "published": "date", "editions.price": "number"}


def test_pydantic_aliases_and_urls():
    class Link(pydantic.BaseModel):
        target: pydantic.HttpUrl = pydantic.Field(alias="href")

    assert apply_model(Link, [Field("href")]) == ((Field("href"),), {"href": "url"})


def test_a_model_that_nests_itself_goes_as_deep_as_the_examples():
    shown = fields_of([{"text": "a", "replies": [{"text": "b"}]}])
    assert apply_model(Comment, shown)[0] == shown


@pytest.mark.parametrize(
    ("model", "record", "message"),
    [
        (Edition("Paperback", Decimal(1)), {}, "the class itself"),
        (Edition, {"cost": "1"}, "field cost, which Edition does not: it has format, price"),
        (Edition, {"price": ["1", "2"]}, "price as a list"),
        (PlainBook, {"authors": [{"name": "a"}]}, "authors as rows"),
        (PlainBook, {"editions": "Paperback"}, "editions as rows"),
        (pydantic.create_model("One", edition=Edition), {}, "edition is neither"),
        (pydantic.create_model("Keyed", prices=dict[str, int]), {}, "prices is neither"),
        (Endless, {}, "nests without end"),
    ],
)
def test_a_disagreement_is_named(model, record, message):
    with pytest.raises(InputError, match=message):
        apply_model(model, fields_of([record]))


@pytest.mark.parametrize("model", [PlainBook, CheckedBook])
def test_learning_with_a_model_gives_records_that_it_takes(model):
    def page(name):
        return (SHOP / "pages" / name).read_bytes()

    wrapper = unweave.learn([unweave.Example(page("frankenstein.html"), RECORD)], model=model)
    record = wrapper.extract(page("dracula.html"))
    assert record == {
        "title": "Dracula",
        "authors": ["Bram Stoker"],
        "pages": 418,
        "published": "2017-05-26",
        "editions": [{"format": "Paperback", "price": 8.15}, {"format": "Hardback", "price": 19.3}],
    }
    assert list(record) == ["title", "authors", "pages", "published", "editions"]
    assert CheckedBook(**record).published == datetime.date(2017, 5, 26)

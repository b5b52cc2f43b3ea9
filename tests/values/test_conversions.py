from datetime import date

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from unweave.errors import InputError
from unweave.values.conversion import TYPES, Conversion, typed
from unweave.values.fitting import Unsettled, fit_conversion, parse_type


@pytest.mark.parametrize(
    ("type", "samples", "text", "value"),
    [
        ("money", ["$1,299.00"], "Now $5", 5.0),
        ("money", ["$1,299"], "$2,500", 2500.0),
        ("money", ["1.299 €", "4,50 €"], "1.299 €", 1299.0),
        ("money", ["CHF 1'299.50"], "CHF 12'000.–", 12000.0),
        ("money", ["₹1,29,999"], "₹12,50,000.50", 1250000.5),
        ("money:comma", [], "1.299 €", 1299.0),
        ("number", ["0.5"], "1.2K", 1200.0),
        ("number", ["0.5"], "−3.25", -3.25),
        ("integer", ["418 pages"], "1,000 pages", 1000),
        ("integer", ["(12)"], "(7)", 7),
        ("integer", ["30 mins", "45 mins"], "1 hr 5 mins", 65),
        ("percentage", ["12,5 %"], "7 %", 7.0),
        ("measure:cm", ["6-9"], "6' 0\"", 182.88),
        ("date", ["5. Juni 2010"], "1. März 2011", "2011-03-01"),
        ("date", ["5. April 2010"], "9. Dezember 2011", "2011-12-09"),
        ("date", ["5 июня 2010 г."], "12 марта 2011 г.", "2011-03-12"),
        ("date", ["1er août 2010"], "mardi 8 février 2011", "2011-02-08"),
        ("date", ["03/04/2020", "25/04/2020"], "05/06/2020", "2020-06-05"),
        ("date:MDY", [], "05/06/97", "1997-05-06"),
        ("date", ["Sat, 5 Jun 2010 10:00"], "Sept. 3rd, 2011", "2011-09-03"),
        ("date", ["June 2010"], "May 2011", "2011-05"),
        ("datetime", ["June 5, 2010 3:30 pm"], "May 1, 2011 at 12:05 am", "2011-05-01T00:05:00"),
        ("datetime", [], "2010-06-05T14:30:00.123+0200", "2010-06-05T14:30:00+02:00"),
        ("time", [], "9 pm", "21:00:00"),
        ("isbn", [], "ISBN 978-0-306-40615-7", "9780306406157"),
        ("phone", [], "Tel. +44 (0)20 7946 0958", "+442079460958"),
        ("email", [], "Write to ann@example.org.", "ann@example.org"),
    ],
)
def test_a_fitted_conversion_reads_further_texts(type, samples, text, value):
    converted = fit_conversion(type, samples).apply(text)
    assert converted == value
    assert isinstance(converted, value.__class__)


@pytest.mark.parametrize(
    ("type", "samples", "text"),
    [
        ("money", ["$7.50"], "$10 - $20"),
        ("money", ["$7.50"], "Call us"),
        ("money", ["$7.50"], "1.299,00 €"),
        ("money", ["$7.50"], "($5.00)"),
        ("money", ["5 €"], "1.299 €"),
        ("number", ["1.5"], "4/5"),
        ("number", ["1.5"], "A123"),
        ("integer", ["4"], "4.5"),
        ("integer", ["4"], "9" * 25),
        ("measure:cm", [], "5 kg"),
        ("measure:min", [], "10-15 mins"),
        ("date", ["June 5, 2010"], "June 5"),
        ("date", ["June 5, 2010"], "June 2010"),
        ("date", ["June 5, 2010"], "yesterday"),
        ("date", ["June 5, 2010"], "3 days ago"),
        ("date", ["June 5, 2010"], "February 30, 2010"),
        ("date", ["June 5, 2010"], "5-7 June 2010"),
        ("date", ["June 5, 2010"], "03/04/2020"),
        ("date", ["25/04/2020"], "04/25/2020"),
        ("month", ["June 2010"], "June 5, 2010 to July 9, 2010"),
        ("isbn", [], "978-0-306-40615-8"),
    ],
)
def test_nothing_is_guessed(type, samples, text):
    assert fit_conversion(type, samples).apply(text) is None


@pytest.mark.parametrize(("type", "text"), [("date", "03/04/2020"), ("money", "1.299 €"), ("number", "1,299")])
def test_two_meanings_are_refused(type, text):
    with pytest.raises(Unsettled, match="ambiguous"):
        fit_conversion(type, [text])


def test_known_values_settle_the_format():
    assert fit_conversion("date", [], [("03/04/2020", "2020-04-03")]).order == "DMY"
    assert fit_conversion("date", [], [("25/12/48", "1948-12-25")]).apply("01/02/55") == "1955-02-01"
    assert fit_conversion("date", [], [("5 listopada 2010", "2010-10-05")]).apply("9 listopada 2011") == "2011-10-09"
    assert fit_conversion("money", [], [("($5.00)", -5.0), ("$2.00", 2.0)]).apply("($1.50)") == -1.5


@pytest.mark.parametrize("spec", ["colour", "date:DDMM", "money:semicolon", "url:x"])
def test_an_unknown_type_or_format_is_explained(spec):
    with pytest.raises(InputError, match=r"Choose|Leave"):
        parse_type(spec)


@pytest.mark.parametrize(
    "stored", [b'{"type":"eval"}', b'{"type":"date","months":{"x":13}}', b'{"type":"date","first_year":0}']
)
def test_a_stored_conversion_is_checked(stored):
    with pytest.raises(msgspec.ValidationError):
        msgspec.json.decode(stored, type=Conversion)


def test_sinks_get_real_dates():
    assert [typed("2010-06-05", "date"), typed("2010-06", "month"), typed(None, "date")] == [
        date(2010, 6, 5),
        "2010-06",
        None,
    ]


PIECES = [*"0123456789.,:/- $%()+TZe'", "12", "2010", "June", "pm", "kg", "hr", "UTC", "٣", "²", "K", "ſec", "İn"]
PIECES += [*"^€½⁄⁹万م", "mil", " ", "下午", "\u200f"]


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_any_text_gives_json_data_or_none(text):
    for conversion in [*map(Conversion, TYPES), Conversion("measure", unit="gram", factors={"kilogram": 1000.0})]:
        value = conversion.apply(text)
        assert msgspec.json.decode(msgspec.json.encode(value)) == value
        typed(value, conversion.type)


@pytest.mark.parametrize(
    ("text", "amount"), [("£5m", 5e6), ("$1.2b", 1.2e9), ("$30 K", 3e4), ("$5 more", 5), ("€12 m²", 12), ("$4/m", 4)]
)
def test_a_letter_after_a_price_scales_it(text, amount):
    assert Conversion("money").apply(text) == amount

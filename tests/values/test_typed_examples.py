from dataclasses import dataclass
from datetime import date, datetime, time
from decimal import Decimal

import pytest

import unweave
from unweave import Example, InputError, LearningError, Page
from unweave.examples.example import fields_of
from unweave.teachers.examples import teach_all
from unweave.wrapper.wrapper import loads


def page(value, lang="", url=None):
    return Page(
        f'<html lang="{lang}"><body><nav class="menu">Shop</nav><main class="item"><h1>Lamp</h1>'
        f'<p class="value">{value}</p></main><footer class="end">Thanks</footer></body></html>',
        url,
    )


def learned(shown, example, others=(), **options):
    wrapper = unweave.learn([Example(page(shown), {"value": example})], map(page, others), **options)
    reloaded = loads(wrapper.dumps())
    reloaded.notices = wrapper.notices
    return reloaded


@pytest.mark.parametrize("method", ["auto", "delimiters", "yebra"])
@pytest.mark.parametrize(
    ("shown", "example", "later", "value"),
    [
        ("$1,299.00", 1299.0, "$12,000.50", 12000.5),
        ("1.299,00 €", 1299.0, "2.500 €", 2500.0),
        ("1.299,00 €", Decimal("1299.00"), "0,99 €", 0.99),
        ("$12.00", 12, "$7.50", 7.5),
        ("$7.50", "7.5", "$3.10", 3.1),
        ("418 pages", 418, "1,024 pages", 1024),
        ("30 mins", 30, "1 hr", 60),
        ("1 hr 30 mins", 90, "45 mins", 45),
        ("15%", 0.15, "7%", 0.07),
        ("15%", 15, "7.5%", 7.5),
        ("1.2K", 1200, "950", 950),
        ("June 5, 2010", "2010-06-05", "May 26, 2017", "2017-05-26"),
        ("5. Juni 2010", "2010-06-05", "1. März 2011", "2011-03-01"),
        ("5 juin 2010", date(2010, 6, 5), "3 août 2011", "2011-08-03"),
        ("June 5, 2010", datetime(2010, 6, 5), "May 1, 2011", "2011-05-01"),
        ("June 2010", datetime(2010, 6, 1), "May 2011", "2011-05"),
        ("03/04/2020", "2020-04-03", "05/06/2021", "2021-06-05"),
        ("03/04/2020", "2020-03-04", "05/06/2021", "2021-05-06"),
        ("June 5, 2010 at 3:30 pm", datetime(2010, 6, 5, 15, 30), "May 1, 2011 at 9:00 am", "2011-05-01T09:00:00"),
        ("3:30 pm", time(15, 30), "11:05 am", "11:05:00"),
    ],
)
def test_a_value_comes_back_in_the_form_of_its_example(shown, example, later, value, method):
    got = learned(shown, example, method=method).extract(page(later))["value"]
    assert (got, type(got)) == (value, type(value))


@pytest.mark.parametrize("text", ["280", "7.50", "2010-06-05", "007"])
def test_a_string_that_is_on_the_page_stays_a_string(text):
    assert learned(text, text).extract(page(text)) == {"value": text}


@pytest.mark.parametrize(
    ("shown", "example", "later"),
    [
        ("007", 7, "012"),
        ("007", 7.0, "120"),
        ("9780306406157", 9780306406157.0, "9798004100000"),
        ("0306406152", 306406152, "080442957X"),
        ("1593275846", 1593275846, "080442957X"),
    ],
)
def test_a_code_that_a_spreadsheet_made_a_number_stays_a_code(shown, example, later):
    wrapper = learned(shown, example)
    assert wrapper.extract(page(later)) == {"value": later}
    assert "kept as text" in wrapper.notices[0].text


def test_a_rounded_code_gets_advice():
    with pytest.raises(LearningError, match="format the column as text"):
        learned("9780306406157", 9.78031e12)


def test_leading_zeros_are_never_dropped_unasked():
    reading = learned("36045", 36045).read(page("01234"))
    assert (reading.record, reading.unconverted) == ({"value": None}, [("value", "01234")])
    assert learned("007", 7, types={"value": "integer"}).extract(page("012")) == {"value": 12}


def test_a_number_among_titles_is_a_title():
    examples = [Example(page("1984"), {"value": 1984}), Example(page("Dune"), {"value": "Dune"})]
    assert unweave.learn(examples).extract(page("2001")) == {"value": "2001"}


def test_a_missing_cell_of_a_data_frame_is_an_absent_value():
    examples = [Example(page("$5.00"), {"value": 5.0}), Example(page(""), {"value": float("nan")})]
    assert unweave.learn(examples).extract(page("$6.00")) == {"value": 6.0}


def test_other_pages_widen_an_integer_and_settle_a_date():
    assert learned("4", 4, ["4.5"]).extract(page("3.5")) == {"value": 3.5}
    wrapper = learned("03/04/2020", "03/04/2020", ["25/04/2020"], types={"value": "date"})
    assert wrapper.extract(page("03/04/2020")) == {"value": "2020-04-03"}


def test_an_ambiguous_date_names_the_field_and_the_remedy():
    with pytest.raises(LearningError, match=r'"03/04/2020" is ambiguous.*value=date:DMY or value=date:MDY'):
        learned("03/04/2020", "03/04/2020", types={"value": "date"})


def test_a_year_is_never_taken_from_today():
    today = date.today()
    with pytest.raises(LearningError, match="is not on"):
        learned("June 5", today.replace(month=6, day=5))


def test_what_does_not_convert_is_reported():
    wrapper = learned("$5.00", 5.0, ["$6.00", "$7.00", "$1 to $2"])
    assert wrapper.doubts["value"].startswith('"$1 to $2"') and "cannot be read as money" in wrapper.notices[0].text
    assert wrapper.read(page("Ask us")).unconverted == [("value", "Ask us")]
    with pytest.raises(LearningError, match="cannot be read as a date"):
        learned("Soon", "Soon", types={"value": "date"})


def test_declared_types_take_examples_in_either_form():
    assert learned("6-9", 206, types={"value": "measure:cm"}).extract(page("6-0")) == {"value": 182.88}
    wrapper = learned("978-0-306-40615-7", "9780306406157", types={"value": "isbn"})
    assert wrapper.extract(page("0-8044-2957-X")) == {"value": "080442957X"}


@pytest.mark.parametrize("method", ["auto", "delimiters"])
def test_the_type_url_resolves_links(method):
    def linking(href, url):
        return page(f'<a class="more" href="{href}">More</a>', url=url)

    example = Example(linking("../a.html", "https://shop.example/x/1"), {"link": "../a.html"})
    wrapper = unweave.learn([example], method=method, types={"link": "url"})
    assert wrapper.extract(linking("b.html", "https://shop.example/y/2")) == {"link": "https://shop.example/y/b.html"}
    with pytest.raises(LearningError, match="_url"):
        unweave.learn([Example(linking("a.html", None), {"link": "a.html"})], types={"link": "url"})


def offers(*rows):
    cells = "".join(
        f'<tr class="offer"><td class="day">{day}</td><td class="cost">{cost}</td></tr>' for day, cost in rows
    )
    return Page(f"<h1>Offers</h1><table>{cells}</table>")


FIRST = offers(("03/04/2020", "1.299,00 €"), ("25/04/2020", "12,50 €"), ("01/05/2020", "3,00 €"))
LATER = offers(("02/01/2021", "2.000 €"))


def test_columns_convert():
    example = Example(FIRST, {"offers": [{"day": "03/04/2020", "cost": 1299}, {"day": "25/04/2020", "cost": 12.5}]})
    wrapper = unweave.learn([example], types={"offers.day": "date"})
    assert wrapper.extract(LATER) == {"offers": [{"day": "2021-01-02", "cost": 2000.0}]}
    with pytest.raises(InputError, match=r"offers\.day, offers\.cost"):
        unweave.learn([example], types={"when": "date"})


def test_a_value_in_every_row_is_labelled_only_near_its_own():
    rows = [{"day": f"day {n}", "cost": "free"} for n in range(300)]
    example = Example(offers(*(row.values() for row in rows)), {"offers": rows})
    assert len(teach_all([example], fields_of([example.record]))[0].labels) < 20 * len(rows)
    assert unweave.learn([example]).extract(example.page) == {"offers": rows}


@dataclass
class Offer:
    cost: Decimal
    day: date


@dataclass
class Listing:
    offers: list[Offer]


def test_a_model_gives_order_and_types():
    example = Example(FIRST, {"offers": [{"day": "03/04/2020", "cost": "1.299,00 €"}]})
    record = unweave.learn([example], model=Listing).extract(LATER)
    assert list(record["offers"][0].items()) == [("cost", 2000.0), ("day", "2021-01-02")]

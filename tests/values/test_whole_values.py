"""A value is read with all that belongs to it, or is left empty and reported."""

import pytest
from parsel import Selector

import unweave
from unweave import Example, Page
from unweave.api.exporting import export
from unweave.wrapper.wrapper import loads

LATER_VALUES = {
    ("418 views", 418): {
        "12K views": 12_000,
        "2M views": 2_000_000,
        "1 204 views": 1204,
        "1.5 million views": 1_500_000,
        "3 Mio. Aufrufe": 3_000_000,
        "1.2万次观看": 12_000,
        "٤١٨ views": 418,
        "１，２０４": 1204,
        "2 mil millones": 2_000_000_000,
        "12 mil views": None,
        "2 M views": None,
        "4B": None,
        "1億2000万": None,
    },
    ("1.2B views", 1_200_000_000): {"3B views": 3_000_000_000},
    ("1½", 1.5): {"¾": 0.75},
    ("- 418 pages", 418): {"- 12 pages": 12},
    ("- 418", 418): {"- 12": 12},
    ("12<sup>99</sup> €", 12.99): {"7<sup>50</sup> €": 7.5, "1.200<sup>50</sup> €": 1200.5},
    ("19€97", 19.97): {"5€20": 5.2, "5€": 5},
    ("$12⁹⁹", 12.99): {"$5²⁰": 5.2},
    ("Views: 418", 418): {"Views: 12K": 12_000},
    ("12 mil vistas", 12_000): {"3 mil vistas": 3000},
    ("3 bin liners", 3): {"5 bin liners": 5},
    ("+1.25%", 1.25): {"-0.80%": -0.8, "−2.40%": -2.4, "\u200e-\u200e٢٫٥٪": -2.5, "%7": 7.0, "$5": None},
    ("<b>+</b><i>1.25</i>", 1.25): {"<b>-</b><i>0.80</i>": -0.8},
    ("2.5", 2.5): {"1½": 1.5, "1 3/4": 1.75, "¼": 0.25, "3/4": None, "- 5": None, "12 km": 12.0},
    ("R$ 12,50", 12.5): {"-R$ 5,00": -5, "- R$ 5,00": -5, "R$ -5,00": -5, "R$ 1.299<sup>90</sup>": 1299.9},
    ("US$12.50", 12.5): {"-US$5.00": -5, "-CHF 5.00": -5, "Kettle - US$5.00": 5},
    ("$12.50", 12.5): {
        "- $5.00": -5,
        "$5.00-": -5,
        "¥1,000-": 1000,
        "99¢": 0.99,
        "$1.2T": 1.2e12,
        "$3Bn": 3e9,
        "$2 MILLION": 2e6,
        "₹3 Crore": 3e7,
        "₹1.5 Lakh": 150_000,
        "₹5L": 500_000,
        "$5K/month": 5000,
        "7.25": 7.25,
        "$12<sup>99</sup>": 12.99,
        "<sup>$</sup>1,299<sup>.50</sup>": 1299.5,
        "$12.<sup>99</sup>": 12.99,
        "$12⁹⁹": 12.99,
        "$12.50<sup>1</sup>": 12.5,
        "$12<sup>1</sup>": None,
        "Only 3 left": None,
        "Save 20%": None,
    },
    ("12,50 €", 12.5): {
        "250 k€": 250_000,
        "250 kEUR": 250_000,
        "1,2 M€": 1_200_000,
        "1,2 Mio. €": 1_200_000,
        "1 Milliarde €": 1e9,
        "- 5,00 €": -5,
        "5,- €": 5,
        "19€97": 19.97,
        "2 €50": None,
        "19<sup>€97</sup>": 19.97,
        "$1,299": 1299,
    },
    ("$19<sup>97</sup>", 19.97): {"$1,229<sup>00</sup>": 1229, "$5": 5},
    ('$19<span class="cents">00</span>', 19): {'$7<span class="cents">50</span>': 7.5},
    ("2 cups", 2.0): {"1/2 cup": 0.5, "1½ cups": 1.5, "٣ cups": 3},
    ("<b>30</b> mins", 30): {"<b>2</b> hrs": 120},
    ("June 5, 2010 at 3:30 pm", "2010-06-05T15:30:00"): {
        "June 5, 2010 15:30 GMT -0500": "2010-06-05T15:30:00-05:00",
        "June 5, 2010 15:30 UTC +2": "2010-06-05T15:30:00+02:00",
        "June 5, 2010 15:30 (GMT+5:30)": "2010-06-05T15:30:00+05:30",
        "June 5, 2010 - 9:30 in the evening": "2010-06-05T21:30:00",
        "June 5, 2010 7-9:30 pm": None,
        "June 5, 2010 09:00-12:00": None,
    },
    ("2010-06-05T15:30:00+02:00", "2010-06-05 15:30:00+02:00"): {
        "2010-06-05T15:30:00.123456+02:00": "2010-06-05T15:30:00+02:00",
        "2010-06-05 15:30+02:00": "2010-06-05T15:30:00+02:00",
        "2010-06-05T15:30-05:00": "2010-06-05T15:30:00-05:00",
    },
    ("5 de junio de 2010, 9:30 a. m.", "2010-06-05T09:30:00"): {
        "5 de junio de 2010, 3:30 p. m.": "2010-06-05T15:30:00",
        "5 de junio de 2010, 9:30 em Lisboa": "2010-06-05T09:30:00",
    },
    ("2010年6月5日 上午9:30", "2010-06-05T09:30:00"): {
        "2010年6月5日 下午3:30": "2010-06-05T15:30:00",
        "２０１０年６月５日 晚上8点15分": "2010-06-05T20:15:00",
    },
    ("2010-06-05 오전 9:30", "2010-06-05T09:30:00"): {"2010-06-05 오후 3:30": "2010-06-05T15:30:00"},
    ("14/03/75", "1975-03-14"): {"14/03/62": "1962-03-14", "14/03/05": "2005-03-14"},
    ("٢٥/٠٣/٢٠١٠", "2010-03-25"): {"١/٤/٢٠١١": "2011-04-01", "۱۴۰۲/۰۵/۱۲": None},
}


def page(value, lang=""):
    return Page(f'<html lang="{lang}"><body><h1>Lamp</h1><p><span class="value">{value}</span></p></body></html>')


def learned(shown, example, lang="", **options):
    return loads(unweave.learn([Example(page(shown, lang), {"value": example})], **options).dumps())


@pytest.mark.parametrize(
    ("example", "later", "value"),
    [(example, later, value) for example, values in LATER_VALUES.items() for later, value in values.items()],
)
def test_a_value_is_read_whole_or_reported(example, later, value):
    reading = learned(*example).read(page(later))
    assert reading.record == {"value": value}
    assert bool(reading.unconverted) == (value is None)


@pytest.mark.parametrize("example", LATER_VALUES)
def test_exported_code_reads_them_alike(example):
    names = {}
    exec(export(learned(*example)).code, names)
    for later, value in LATER_VALUES[example].items():
        assert names["extract_record"](Selector(text=page(later).source)) == {"value": value}


@pytest.mark.parametrize(
    ("lang", "later", "value"),
    [("es", "12 mil", 12_000), ("cs", "12 mil.", 12_000_000), ("tr", "12 B", 12_000), ("fr-CA", "2 M de vues", 2e6)],
)
def test_the_pages_language_says_what_a_scale_means(lang, later, value):
    assert learned("418", 418, lang).extract(page(later)) == {"value": value}


@pytest.mark.parametrize(
    ("shown", "example", "type", "later", "value"),
    [
        ("8217 g", "8217", "measure:g", "2 kg", 2000),
        ("8217 g", 8217, "measure:g", "2 kg", 2000),
        ("418 views", "418", "integer", "12K views", 12_000),
        ("+1.25%", "1.25", "percentage", "-0.80%", -0.8),
        ("9:30 am", "9:30", "time", "3:30 pm", "15:30:00"),
    ],
)
def test_a_declared_type_reads_more_than_the_example_spells(shown, example, type, later, value):
    assert learned(shown, example, types={"value": type}).extract(page(later)) == {"value": value}


def test_a_recognized_price_keeps_its_raised_cents():
    shown = page("$229<sup>99</sup>")
    wrapper = unweave.learn_from_recognizers([shown], {"price": "money"}, types={"price": "money"})
    assert wrapper.extract(shown) == {"price": 229.99}


def test_the_words_around_a_value_still_tell_it_from_its_neighbours():
    def facts(*items):
        return Page(f"<h1>Lamp</h1><ul>{''.join(f'<li>{item}</li>' for item in items)}</ul>")

    wrapper = unweave.learn([Example(facts("3 reviews", "418 pages"), {"pages": 418})])
    assert wrapper.extract(facts("5 reviews", "2 editions", "1.2K pages")) == {"pages": 1200}


@pytest.mark.parametrize("method", ["selector", "delimiters", "yebra"])
def test_other_pages_do_not_talk_a_method_into_a_cut(method):
    others = ["12K views", "950 views", "1 204 views", "2 million views"]
    wrapper = unweave.learn([Example(page("418 views"), {"value": 418})], map(page, others), method=method)
    assert [wrapper.extract(page(text))["value"] for text in others] == [12_000, 950, 1204, 2_000_000]


def table(*cells):
    rows = (
        f'<tr><td class="name">Share {name}</td><td class="now">{cell}</td></tr>' for name, cell in zip("ABCD", cells)
    )
    return Page(f"<table>{''.join(rows)}</table>")


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["+1.25%", "+0.40%", "-0.80%", "+3.10%"], [1.25, 0.4, -0.8, 3.1]),
        (["$1.25", "$0.40", "$12<sup>99</sup>", "-$3.10"], [1.25, 0.4, 12.99, -3.1]),
    ],
)
def test_a_column_is_read_whole(cells, values):
    rows = [{"name": "Share A", "now": 1.25}, {"name": "Share B", "now": 0.4}]
    wrapper = unweave.learn([Example(table(*cells), {"rows": rows})])
    assert [row["now"] for row in wrapper.extract(table(*cells))["rows"]] == values

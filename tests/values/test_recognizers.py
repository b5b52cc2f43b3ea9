import subprocess
import sys
from decimal import Decimal

import pytest

from unweave.errors import InputError
from unweave.values import compare
from unweave.values.compare import readings
from unweave.values.custom import recognizer
from unweave.values.dates import Date
from unweave.values.recognizers import KINDS, find, find_all, kind_of

WHOLE = {
    "url": ["https://shop.example/a?b=1", "www.college.edu", "college.edu/about"],
    "email": ["ann.lee+news@mail.example.org"],
    "date": [
        "June 5, 2010",
        "5. Juni 2010",
        "5 de junio de 2010",
        "2010-06-05",
        "07/31/97",
        "2010年6月5日",
        "Jun 2010",
    ],
    "time": ["14:30", "3:30 PM", "9 am", "23:59:59"],
    "money": ["$1,299.00", "1.299,00 €", "EUR 12", "1 299,50 zł", "£.99", "$1.2 million", "-$5"],
    "number": ["7", "-0.5", "1,299", "1.234.567,8", "1.2K"],
    "percentage": ["12%", "3,5 %"],
    "measure": ["206 cm", "6' 9\"", "6-9", "205 lbs.", "1 hr 30 mins", "PT45M", "-3 °C"],
    "phone": ["(325) 555-0142", "907/555-0111", "+44 20 7946 0958", "01 99 00 12 34"],
    "isbn": ["978-0-306-40615-7", "9780306406157", "0-8044-2957-X"],
    "postal_code": ["SW1A 1AA", "K1A 0B1", "94110-1234"],
}


@pytest.mark.parametrize(("kind", "text"), [(kind, text) for kind, texts in WHOLE.items() for text in texts])
def test_a_whole_text_has_its_kind(kind, text):
    assert kind_of(text) == kind
    assert [found.text.rstrip(".") for found in find(text, kind)] == [text.rstrip(".")]


def test_every_kind_is_covered():
    assert set(WHOLE) == set(KINDS)


@pytest.mark.parametrize(
    "text", ["Windows 2000", "Marathon 2010", "3 in stock", "Dune", "978-0-306-40615-8", "31/31/2020"]
)
def test_lookalikes_are_text(text):
    assert kind_of(text) == "text"


def test_values_are_found_inside_prose():
    text = "Ships June 5, 2010 at 3:30 pm for $12.50 (20% off), 2 kg. Call (325) 555-0142 or see https://a.example/x."
    assert [(found.kind, found.text) for found in find_all(text)] == [
        ("date", "June 5, 2010"),
        ("time", "3:30 pm"),
        ("money", "$12.50"),
        ("percentage", "20%"),
        ("measure", "2 kg"),
        ("phone", "(325) 555-0142"),
        ("url", "https://a.example/x"),
    ]


@pytest.mark.parametrize(
    ("one", "other", "kind", "agree"),
    [
        ("6-9", "206 cm", "measure", True),
        ("6' 9\"", "2.06 m", "measure", True),
        ("6 ft 5 in (1.96 m)", "6-5", "measure", True),
        ("205 lbs", "93 kg", "measure", True),
        ("1h 30m", "PT90M", "measure", True),
        ("6-9", "6-8", "measure", False),
        ("2 m", "180 cm", "measure", False),
        ("2 m", "2 kg", "measure", False),
        ("June 2010", "2010-06-05", "date", True),
        ("2010", "5. Juni 2010", "date", True),
        ("June 5", "2010", "date", False),
        ("June 6, 2010", "2010-06-05", "date", False),
        ("$1,299", "1.299,00 €", "money", True),
        ("+1 325 555 0142", "(325) 555-0142", "phone", True),
        ("0-306-40615-2", "9780306406157", "isbn", True),
        ("http://www.College.edu/", "college.edu", "url", True),
    ],
)
def test_values_compare_across_spellings(one, other, kind, agree):
    assert any(compare.agree(a, b) for a in readings(one, kind) for b in readings(other, kind)) is agree


def test_ambiguous_texts_have_two_readings_and_partial_dates_stay_partial():
    assert readings("03/04/2020", "date") == [Date(2020, 4, 3), Date(2020, 3, 4)]
    assert readings("1.299", "number") == [Decimal("1.299"), Decimal(1299)]
    assert readings("June 5", "date") == [Date(None, 6, 5)]


@pytest.mark.parametrize("unit", ["1", "1,", "1 ", "a.", "a@", "1-", "June ", "$", "0 ", "+1("])
def test_long_repetitive_text_ends(unit):
    text = unit * 10_000
    assert all(found.text == text[found.start : found.end] for found in find_all(text))


def test_kinds_and_conversions_import_nothing_heavy():
    program = (
        "import sys; from unweave.values.recognizers import kind_of; from unweave.values.conversion import Conversion;"
        "assert kind_of('5. Juni 2010') == 'date' and kind_of('6 kg') == 'measure';"
        "assert Conversion('date', months={'juni': 6}).apply('5. Juni 2010') == '2010-06-05';"
        "assert Conversion('phone').apply('+44 20 7946 0958') == '+442079460958';"
        "assert not {'babel', 'pint', 'phonenumbers', 'numpy', 're2'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


def found_by(spec, text):
    return [text[start:end] for start, end in recognizer(spec)(text)]


def test_own_patterns_words_and_functions():
    assert found_by(r"pattern:SKU (\w+)", "é SKU A1, SKU B2") == ["A1", "B2"]
    assert found_by(["new york", "York", "St. Ives"], "NEW  York, Yorkshire, st. ives") == ["NEW  York", "st. ives"]
    assert found_by(lambda text: [(0, 2)], "abc") == ["ab"]


def test_a_word_list_as_windows_saves_it(tmp_path):
    (tmp_path / "towns.txt").write_bytes("\ufeffZürich\r\n\r\n Bern \r\n".encode())
    assert found_by(f"words:{tmp_path / 'towns.txt'}", "Zürich to Bern") == ["Zürich", "Bern"]


def test_an_installed_package_adds_a_recognizer(tmp_path, monkeypatch):
    (tmp_path / "shouting.py").write_text("def find(text):\n    return [(0, len(text))] * text.isupper()\n")
    about = tmp_path / "shouting-1.dist-info"
    about.mkdir()
    (about / "METADATA").write_text("Name: shouting\nVersion: 1\n")
    (about / "entry_points.txt").write_text("[unweave.recognizers]\nshout = shouting:find\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert found_by("shout", "HEY") == ["HEY"]


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("monye", "Choose one of"),
        (r"pattern:(a)\1", "RE2"),
        ("words:none.txt", "not a file"),
        ([], "empty"),
        (3, "not 3"),
    ],
)
def test_a_bad_recognizer_is_explained(spec, message):
    with pytest.raises(InputError, match=message):
        recognizer(spec)

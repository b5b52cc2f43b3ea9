import ast
import random
import subprocess
import sys

import pytest
from click.testing import CliRunner
from loopback import SHOP
from parsel import Selector
from scrapy.http import HtmlResponse

import unweave
from unweave import Page, Wrapper
from unweave.api.examples import read_examples
from unweave.api.exporting import export
from unweave.cli import main
from unweave.exporting import bundle
from unweave.values.conversion import MOMENTS, NUMERIC, Conversion
from unweave.wrapper.cut import Cut
from unweave.wrapper.field import Field, Stored
from unweave.wrapper.joined import Joined
from unweave.wrapper.jsonpath import Json
from unweave.wrapper.rows import Rows
from unweave.wrapper.select import Select, Union
from unweave.wrapper.steps import Above, Child, Column, Find, Following, Next, Parent, Runs, XPath
from unweave.wrapper.template import Template
from unweave.wrapper.wordless import Flag

URL = "https://shop.example/books/one.html"
MARKUP = """<!DOCTYPE html><html><head><title>One</title>
<script type="application/ld+json">{"@graph": [
  {"@type": "Book", "name": "Salt &amp; <i>Tide</i>", "author": [{"@id": "#a"}, "Bo"], "image": {"url": "/c.jpg"},
   "offers": [{"seller": "A", "price": 18.50}, {"seller": "B", "price": 9}],
   "steps": [{"itemListElement": [{"text": "Cut"}, {"text": "Fold"}]}]},
  {"@type": "Person", "@id": "#a", "name": "Ann"}]}</script>
<script id="data" type="application/json">{"stock": {"north": 3, "south": true}}</script>
<script>window.state = {"id": "x7"}; start();</script>
</head><body>
<h1>Salt <small>new</small><span hidden>secret</span><!-- note --> water</h1>
<p class="price" data-offer='{"code": "S1"}'>$19<sup>97</sup></p>
<p class="facts"><b>Vendor:</b> North <i>Ltd</i><br><b>Sizes:</b> S, M, L<br></p>
<img src="data:," data-src="cover.jpg"><div class="tab" style="display: none"><p>Closed</p></div>
<pre>one 1
two 2</pre>
<dl><dt>Ann</dt><dd>writer</dd><dt>Bo</dt><dd>editor</dd></dl>
<div class="lines">red <b>1</b><br>blue <b>2</b><br></div>
<table><tr><th>Shop</th><th>Cost</th></tr><tr><td rowspan="2">A</td><td>1</td></tr><tr><td>2</td></tr></table>
<section><h2>Fruit</h2><div class="item"><div class="item"><div class="name">Fig</div></div></div>
<h2>Nuts</h2><div class="item"><div class="name">Pecan</div><a href="../pecan">more</a></div></section>
</body></html>"""


def select(*steps, **how):
    return Select(find=tuple(Find(step) if isinstance(step, str) else step for step in steps), **how)


def value(*rules, many=False):
    return Field("field", many, rules=rules)


def table(each, **cells):
    rows = Rows(each, {name: (rule,) for name, rule in cells.items()})
    return Field("field", True, tuple(map(Field, cells)), (rows,))


def function_of(code):
    namespace = {}
    exec(code, namespace)
    return namespace["extract_record"]


@pytest.fixture(scope="module")
def bookshop():
    return unweave.learn(read_examples(SHOP / "examples.jsonl"))


@pytest.mark.parametrize(
    ("field", "expected"),
    [
        (value(select("h1")), "Salt new water"),
        (value(select("h1", skip="small")), "Salt water"),
        (value(select("h6"), select(Find("dt", index=-1))), "Bo"),
        (value(select("p.price", joints=(("sup", "."),))), "$19.97"),
        (value(select("div.tab p")), None),
        (value(select("div.tab p", hidden=True)), "Closed"),
        (value(select(Find("b", "Vendors"), Following("br"))), "North Ltd"),
        (value(select(Find("dt", "Bo"), Next("dd"))), "editor"),
        (value(select("dl", Child("dd", 0))), "writer"),
        (value(select(XPath("//dt[.='Ann']/following-sibling::*[1]"))), "writer"),
        (value(select(Find("th", "Cost"), Parent(3), Find("td", index=1))), "1"),
        (value(select("table > tbody > tr:nth-of-type(3) > td")), "2"),
        (value(select("p.facts", cut=Cut(after="Sizes:", split=",")), many=True), ["S", "M", "L"]),
        (value(select("pre", preformatted=True, cut=Cut("each", pattern=r"\pL+ (\d)")), many=True), ["1", "2"]),
        (value(select("img", attribute="src", absolute=True)), "https://shop.example/books/cover.jpg"),
        (value(Union((select("dd"), select("dt", cut=Cut(before="n")))), many=True), ["A", "writer", "Bo", "editor"]),
        (value(Json(document="ld:Book", path=("name",))), "Salt & Tide"),
        (value(Json(document="ld:Book", path=("author", "name")), many=True), ["Ann", "Bo"]),
        (value(Json(document="ld:Book", path=("image",), absolute=True)), "https://shop.example/c.jpg"),
        (value(Json(document="ld:Book", path=("offers", ("seller", "A"), "price"))), "18.50"),
        (value(Json(document="ld:Book", path=("steps", "text")), many=True), ["Cut", "Fold"]),
        (value(Json(document="#data", path=("stock", "*")), many=True), ["3", "true"]),
        (value(Json(document="window.state", path=("id",))), "x7"),
        (value(Json(find=(Find("p"),), attribute="data-offer", path=("code",))), "S1"),
        (table(Json(document="ld:Book", path=("offers",)), a=Json(path=("price",))), [{"a": "18.50"}, {"a": "9"}]),
        (
            table(select(Runs("dt")), a=select("dt"), b=select("dd")),
            [{"a": "Ann", "b": "writer"}, {"a": "Bo", "b": "editor"}],
        ),
        (table(select("div.lines", Runs("br", ends=True)), a=select(skip="b")), [{"a": "red"}, {"a": "blue"}]),
        (
            table(select("tr:has(> td)"), a=select(Column("Shop")), b=select(Column(1))),
            [{"a": "A", "b": "1"}, {"a": "A", "b": "2"}],
        ),
        (
            table(select("div.item"), a=select(Above("h2")), b=select("div.name")),
            [{"a": "Fruit", "b": "Fig"}, {"a": "Nuts", "b": "Pecan"}],
        ),
    ],
)
def test_each_kind_of_rule_gives_the_wrappers_value_in_scrapy(field, expected):
    wrapper, response = Wrapper([field]), HtmlResponse(URL, body=MARKUP.encode())
    exported = export(wrapper, [response])
    assert function_of(exported.code)(response) == wrapper.extract(response) == {"field": expected}
    assert not exported.warnings


SHEET = "<style>.old { display: none }</style>"


@pytest.mark.parametrize(
    ("before", "expected"),
    [
        ('<div id="CookieBar"><b>1</b></div>', "2"),
        ('<div class="top GDPR-note"><p><b>1</b></p></div>', "2"),
        ('<div role="alertdialog"><b>1</b></div>', "2"),
        ("<del><b>1</b></del>", "2"),
        ('<i style="text-decoration: line-through"><b>1</b></i>', "2"),
        (f'{SHEET}<b class="price old">1</b>', "2"),
        (f'{SHEET}<div class="old"><b>1</b></div>', "2"),
        (f'{SHEET}<b class="older">1</b>', "1"),
        (f'{SHEET}<style>@media print {{ .old {{ display: block }} }}</style><b class="old">1</b>', "1"),
        ('<style media="print">.old { display: none }</style><b class="old">1</b>', "1"),
        (f'<noscript>{SHEET}</noscript><b class="old">1</b>', "1"),
        (f'<!-- {SHEET} --><b class="old">1</b>', "1"),
        (f'<script>x = "{SHEET}"</script><b class="old">1</b>', "1"),
        ('<b style="text-decoration: line-through">1</b>', "2"),
    ],
)
def test_what_a_page_sets_aside_is_passed_over(before, expected):
    markup = f'<!DOCTYPE html><body class="cookies-accepted"><main>{before}<b>2</b></main>'
    wrapper = Wrapper([value(select("b"))])
    got = function_of(export(wrapper).code)(Selector(text=markup))
    assert got == wrapper.extract(markup) == {"field": expected}


@pytest.mark.parametrize(
    "markup", ["<del><b>1</b></del><b>2</b><del><b>3</b></del>", "<dialog><del><b>1</b></del><b>2</b></dialog>"]
)
def test_the_one_value_that_is_not_struck_out_is_read(markup):
    wrapper = Wrapper([value(select("b"))])
    assert function_of(export(wrapper).code)(Selector(text=markup)) == wrapper.extract(markup) == {"field": "2"}


@pytest.mark.parametrize(
    ("field", "expected"),
    [
        (value(select("b"), many=True), ["1999", "2020"]),
        (value(select("b", hidden=True)), "1999"),
        (value(select("dialog b")), "1999"),
        (value(select(Find("i", "Year"), Following("br"))), "2020"),
        (value(Union((select("b"), select("u")))), "2020"),
        (value(Flag(select("b"), {"1999": False, "2020": True})), "true"),
        (value(Joined((select("u"),), (select("b"),))), "May 5 2020"),
        (table(select("main"), a=select("b")), [{"a": "2020"}]),
    ],
)
def test_each_kind_of_rule_passes_over_what_the_wrapper_does(field, expected):
    markup = "<main><dialog><i>Year</i><b>1999</b></dialog><i>Year</i><b>2020</b><br><u>May 5</u></main>"
    wrapper = Wrapper([field])
    assert function_of(export(wrapper).code)(Selector(text=markup)) == wrapper.extract(markup) == {"field": expected}


@pytest.mark.parametrize("pattern", [r"\d+", r"\w+", r"\bt\w*", r"(\d+)$", r"[$]\d", r"\$(\d)", r"(?s).*[1-9].*"])
def test_without_re2_a_pattern_means_the_same(pattern, monkeypatch):
    markup = "<p>٣ été $4 top 12<br>| end</p>"
    wrapper = Wrapper([value(select("p", cut=Cut(before="|", pattern=pattern)))])
    code, record = export(wrapper).code, wrapper.extract(markup)
    monkeypatch.setitem(sys.modules, "re2", None)
    assert function_of(code)(Selector(text=markup)) == record


@pytest.mark.parametrize("pattern", ["[[:alpha:]]+", "(?i)É", r"\pL+", "a{,2}"])
def test_without_re2_a_pattern_that_would_mean_something_else_is_refused(pattern, monkeypatch):
    code = export(Wrapper([value(select("p", cut=Cut(pattern=pattern)))])).code
    monkeypatch.setitem(sys.modules, "re2", None)
    with pytest.raises(ImportError, match="pip install google-re2"):
        function_of(code)(Selector(text="<p>été"))


def test_exported_cuts_cut_as_the_wrappers_do():
    chooser = random.Random(0)
    marks, positions = ["", "", "a", " b", ", ", ":", "\n", " "], [None, 0, 1, -1, -2]
    cuts = [
        Cut(chooser.choice([*positions, "each"]), *chooser.choices(marks, k=3), chooser.choice(positions), pattern)
        for pattern in ["", "", r"\d+", r"^\s*(a)?b"] * 50
    ]
    wrapper = Wrapper(Field(str(n), n % 3 > 0, rules=(select("p", cut=cut),)) for n, cut in enumerate(cuts))
    extract_record = function_of(export(wrapper).code)
    for _ in range(30):
        markup = "<p>" + "".join(chooser.choices(["a", "b", "12", ", ", ":", " ", "<br>"], k=14))
        assert extract_record(Selector(text=markup)) == wrapper.extract(markup)


def test_exported_conversions_convert_as_the_wrappers_do():
    conversions = [
        *(Conversion(kind) for kind in (*NUMERIC, *MOMENTS)),
        Conversion("money", decimal=",", brackets="minus"),
        Conversion("percentage", share=True),
        Conversion("integer", padded=True),
        Conversion("measure", unit="minute", factors={"minute": 1.0, "hour": 60.0}),
        Conversion("date", order="DMY", months={"juni": 6}, first_year=1900),
        Conversion("datetime", local=True),
    ]
    texts = ["0", "007", "$1,299.00", "(1.299,50 €)", "15%", "1 hr 30 mins", "5. Juni 2010", "03/04/20", "none", "2 kg"]
    markup = "".join(f"<p>{text}" for text in [*texts, "June 5, 2010 at 2:30 pm UTC"])
    fields = [Field(str(n), True, rules=(select("p"),), convert=how) for n, how in enumerate(conversions)]
    rows = Rows(select("p"), {"a": (select(),)})
    fields += [Field("rows", True, (Field("a", convert=Conversion("integer")),), (rows,))]
    fields += [Field("first", rules=(select("h6"), select("p")), convert=Conversion("integer"))]
    wrapper = Wrapper(fields)
    exported, record = export(wrapper, [markup]), wrapper.extract(markup)
    assert function_of(exported.code)(Selector(text=markup)) == record and all(map(record.get, list(record)[:-1]))
    assert record["first"] == record["rows"][0]["a"] == 0 and not exported.warnings
    assert "import unweave" not in exported.code and "from unweave" not in exported.code


def test_a_page_that_does_not_fit_gives_an_empty_record(bookshop):
    page = (SHOP / "pages" / "dracula.html").read_text("utf-8")
    frame = page[: page.index("<h1")]
    others = [
        '<h1 class="book-title">Another site</h1>',
        f'{frame}<h1 class="book-title">Page not found</h1>',
        f'{frame}<h1 class="book-title">Sign in</h1><input type="password">',
    ]
    extract_record = function_of(export(bookshop).code)
    for markup in others:
        assert bookshop.extract(markup, force=True)["title"]
        record = extract_record(HtmlResponse(URL, body=markup, encoding="utf-8"))
        assert record == bookshop.extract(markup) and not any(record.values())
    assert extract_record(Selector(text=page))["title"] == "Dracula"


def test_landmarks_are_found_as_the_source_spells_them():
    markup = "<div class='card'><b>Fig</b></div>"
    wrapper = Wrapper([value(select("b"))], [Template(content=("class='card'",))])
    extract_record = function_of(export(wrapper).code)
    assert extract_record(Selector(text=markup)) == {"field": "Fig"}
    assert extract_record(Selector(text="<b>Fig</b>")) == wrapper.extract("<b>Fig</b>") == {"field": None}


def test_a_text_that_does_not_convert_still_shows_that_the_page_fits():
    prices = (Field(name, rules=(select("b"),), convert=Conversion("money")) for name in ("net", "gross"))
    wrapper, markup = Wrapper([value(select("i")), *prices], [Template()]), "<i>Fig</i><b>On request</b>"
    got = function_of(export(wrapper).code)(Selector(text=markup))
    assert got == wrapper.extract(markup) == {"field": "Fig", "net": None, "gross": None}


def test_a_page_that_only_the_code_finds_unfit_is_named():
    fields = [Field("a", rules=(select("i"),)), *(Field(name, rules=(select("div > b"),)) for name in "bc")]
    page = Page("<i>One</i><div><table><b>Sale</b><tr><td>1</td></tr></table></div>", name="sale.html")
    first = export(Wrapper(fields, [Template()]), [page]).fields[0]
    assert first.status == "differs" and "the code finds that the page does not fit" in first.detail


def test_the_code_stands_alone(bookshop, tmp_path):
    every_part = [
        *bookshop.fields,
        Field("a", rules=(select("tr", Column(0), Above("h1"), Runs("b"), skip="i", cut=Cut(pattern="a")),)),
        Field("b", rules=(Json(document="ld:Book", path=("url",), absolute=True),)),
    ]
    (tmp_path / "book.py").write_text(export(Wrapper(every_part, bookshop.templates)).code, "utf-8")
    script = (
        "import sys; sys.modules.update(unweave=None, turbohtml=None, re2=None, stringzilla=None, msgspec=None);"
        "import book, parsel;"
        "print(book.extract_record(parsel.Selector(text=sys.stdin.read()))['editions'][1])"
    )
    page = (SHOP / "pages" / "dracula.html").read_bytes()
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, input=page, capture_output=True, check=True)
    assert done.stdout.decode().strip() == "{'format': 'Hardback', 'price': '$19.30'}"


@pytest.mark.parametrize("text", ['a"b', 'it\'s "x"', "back\\", '"""\nraise SystemExit #', "{0}\u2028\u202e\x1b"])
def test_names_and_page_text_stay_text(text):
    rule = select(Find("p", text), cut=Cut(after=text), joints=(("b", text),), absolute=True, base=text)
    fields = [
        Field(text, rules=(rule, Json(document=text, path=(text,)), select("h1"))),
        table(select("h1"), **{text: select()}),
    ]
    code = export(Wrapper(fields, [Template(site=text, telling=(text,))])).code
    assert function_of(code)(Selector(text="<h1>One</h1>")) == {text: "One", "field": [{text: "One"}]}
    assert code.replace("\n", "").isprintable()


def test_a_field_that_parsels_tree_changes_is_named():
    # A browser moves text that strays into a table to before it; Parsel leaves it there.
    page = Page("<h1>One</h1><div><table><b>Sale</b><tr><td>1</td></tr></table></div>", name="sale.html")
    wrapper = Wrapper([Field("title", rules=(select("h1"),)), Field("flag", rules=(select("div > b"),))])
    exported = export(wrapper, [page])
    assert [field.status for field in exported.fields] == ["same", "differs"]
    assert 'On sale.html, Parsel gives nothing and the wrapper "Sale"' in exported.warnings[0].detail
    assert 'wrapper\'s values.\n        "flag"' in exported.code


class Oracle(Stored, frozen=True):
    def matches(self, page, scope, field):
        return []

    def describe(self):
        return "by other means"


def test_what_cannot_be_said_converted_or_checked_is_told_apart():
    fields = [
        Field("other", True, rules=(Oracle(),)),
        Field("number", rules=(select("td + td"),), convert=Conversion("phone")),
        Field("absent", rules=(select("h6"),)),
        Field("refused", rules=(select("*:first-of-type"),)),
    ]
    exported = export(Wrapper(fields), [MARKUP])
    assert [field.status for field in exported.fields] == ["left out", "unconverted", "unchecked", "differs"]
    assert "Parsel refuses it" in exported.fields[3].detail
    assert function_of(export(Wrapper(fields[:2])).code)(Selector(text=MARKUP)) == {"other": [], "number": "1"}


def test_the_command_prints_code_and_its_check(bookshop, tmp_path):
    bookshop.save(tmp_path / "book.json")

    def run(*arguments):
        return CliRunner().invoke(main, ["export", str(tmp_path / "book.json"), *map(str, arguments)])

    checked, unchecked = run(SHOP / "pages"), run("-o", tmp_path / "book.py")
    assert (checked.exit_code, unchecked.exit_code) == (0, 0)
    assert checked.stdout == (tmp_path / "book.py").read_text("utf-8") == export(bookshop).code
    assert "8 of 8 fields gave the wrapper's values on 12 pages" in checked.stderr
    assert "not checked" in unchecked.stderr
    (tmp_path / "foreign.html").write_text("<p>Another site</p>")
    foreign = run(tmp_path / "foreign.html")
    assert foreign.exit_code == 1
    assert "1 page did not fit" in foreign.stderr


def test_no_two_functions_that_can_be_copied_out_share_a_name():
    code = bundle.PastedCode(name for home in bundle._HOMES for name in bundle._module(home)[1])
    statements = ast.parse("\n".join([code.imports(), *code.definitions()])).body
    names = [name for statement in statements for name in set(bundle._bound(statement))]
    assert len(names) == len(set(names))

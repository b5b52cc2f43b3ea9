from pathlib import Path

import pytest

from unweave import Page
from unweave.features import LINE, TEXT, catalogue, feature_named, follow, nodes_among, text, text_nodes

PAGE = Page("""
<body class="book-17"><main id="content">
  <h2>Details</h2>
  <dl class="facts"><dt>Authors</dt><dd id="first">Ann Lee</dd><dd id="second"><a href="/people/2?x=1/y">Bo Wu</a></dd>
    <dt>Price</dt><dd id="price" itemprop="price" class="big Offer_sum__x8C07" align="right">$1,299.00</dd></dl>
  <p id="lines"><b>Vendor:</b> Acme <i>Ltd</i><br>Weight: 2 kg<span hidden>secret</span></p>
  <table><tr><th>Shop</th><th>Stock</th></tr><tr><td rowspan="2">North</td><td>4</td></tr>
    <tr><td><em id="stock">9</em></td></tr></table>
  <font color="RED" size="2"><strong><span id="styled" style="font-size: 9px !important">Sale</span></strong></font>
  <h2>Parts</h2><h3>Lid</h3><p>tin</p><h3 id="part">Box</h3>
  <script>var code = 1</script>
</main>""")


def at(css):
    return PAGE.root.select_one(css)


@pytest.mark.parametrize(
    ("css", "name", "expected"),
    [
        ("#price", "tag", "dd"),
        ("#price", "id", "price"),
        ("#price", "roles", {"itemprop=price"}),
        ("#price", "classes", {"big", "Offer_sum__x8C07", "Offer_sum__*"}),
        ("#price", "ancestors", {"main", "#content", "dl", ".facts"}),
        ("#price", "attributes", {"id", "itemprop", "class", "align"}),
        ("#price", "layout", {"align=right"}),
        ("#second a", "link_folder", "/people/"),
        ("#second a", "label", "Authors"),
        ("#second a", "text_before", "Ann Lee"),
        ("#second a", "text_after", "Price"),
        ("#part", "label", "Parts"),
        ("#lines", "own_label", "Vendor:"),
        ("#lines b", "label", None),
        ("#stock", "column", "Stock"),
        ("th", "column", None),
        ("#stock", "heading", "Details"),
        ("#stock", "italic", True),
        ("#styled", "bold", True),
        ("#styled", "color", "red"),
        ("#styled", "font_size", "9px"),
        ("#second a", "decoration", "underline"),
        ("#price", "position", 3),
        ("#second", "position_from_end", 2),
        ("#price", "sibling_number", 5),
        ("#lines span", "line_number", 2),
        ("#price", "depth", 4),
        ("#price", "path", "/html/body/main/dl/dd"),
        ("#price", "value_type", "money"),
        ("#price", "outline", "$9,9.9"),
        ("#price", "first_token", "$"),
        ("#price", "last_token", "9"),
        ("#price", "digit_share", 0.67),
        ("#first", "word_count", 2),
        ("#first", "capital_share", 0.29),
    ],
)
def test_a_feature_says_what_the_markup_shows(css, name, expected):
    assert feature_named(name).read(PAGE, at(css)) == expected


def test_labels_are_equal_without_case_colon_and_plural():
    page = Page("<p><b>DIRECTORS:</b> <a>A</a></p><p><b>Director</b> <a>B</a></p>")
    assert {feature_named("label").value(page, link) for link in page.root.select("a")} == {"director"}


def test_every_feature_reads_every_sort_of_node():
    nodes = [node for among in ("*", TEXT, LINE) for node in nodes_among(PAGE.root, among)]
    for feature in catalogue():
        values = {feature.value(PAGE, node) for node in nodes}
        assert len(values) > 1 or feature.name == "font_face", feature.name


def test_bare_texts_and_lines_are_nodes():
    assert [text(PAGE, node) for node in nodes_among(at("#lines"), TEXT)][:3] == ["Vendor:", "Acme", "Ltd"]
    assert [text(PAGE, node) for node in nodes_among(at("#lines"), LINE)] == ["Vendor: Acme Ltd", "Weight: 2 kg"]


def test_text_nodes_leave_out_code_and_hidden_text():
    shown = [text(PAGE, node) for node in text_nodes(PAGE)]
    assert shown[:3] == ["Details", "Authors", "Ann Lee"]
    assert not any("secret" in words or "code" in words for words in shown)


@pytest.mark.parametrize(
    ("relations", "expected"),
    [(("left",), "Acme"), (("left", "left"), "Vendor:"), (("parent", "first_child"), "Vendor:"), (("right",), "")],
)
def test_relations_lead_to_neighbours(relations, expected):
    assert text(PAGE, follow(at("#lines i"), relations)) == expected


def test_a_relation_may_lead_nowhere():
    assert follow(at("#lines b"), ("left", "parent")) is None


def test_the_deepest_page_overflows_no_stack():
    page = Page("<div class=a><b>" * 600 + "<i>x</i>")
    assert feature_named("depth").value(page, page.root.select_one("i")) > 500
    assert feature_named("bold").value(page, page.root.select_one("i"))


def test_the_manual_lists_every_feature():
    manual = (Path(__file__).parents[2] / "docs" / "methods" / "yebra.md").read_text("utf8")
    assert [feature.name for feature in catalogue() if f"`{feature.name}`" not in manual] == []

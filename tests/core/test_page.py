"""Pages, their text, and the addresses of mentions."""

import pickle
import random

import pytest

import unweave
from unweave import limits
from unweave.page.finder.exact import Finder
from unweave.page.finder.index import TextIndex
from unweave.page.mention import mention_at
from unweave.page.text import lines_of, text_of


def first(markup, css="div", **options):
    return unweave.Page(markup, **options).root.select_one(css)


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("a<b>b</b> <i>c</i>", "ab c"),
        ("a<br>b<p>c</p>d", "a b c d"),
        ("<table><tr><td>a</td><td>b</td></tr></table>", "a b"),
        ("a<script>x</script><style>y</style><noscript>z</noscript><template>w</template>", "a"),
        ('a<i hidden>x</i><i style="DISPLAY: none">y</i><svg><title>z</title></svg>', "a"),
        (" a&nbsp;\n b\u200b&shy;c ", "a bc"),
    ],
)
def test_text_is_what_a_person_sees(markup, text):
    assert text_of(first(f"<div>{markup}</div>")) == text


def test_lines_end_at_breaks_and_blocks():
    assert lines_of(first("<div>a<br><br>b\nc<p>d</p></div>")) == "a\nb c\nd"


@pytest.mark.parametrize(
    ("data", "charset"),
    [
        ("<div>Привет, мир</div>".encode(), None),
        ("<div>Привет, мир</div>".encode("utf-16"), None),
        ("<div>Привет, мир</div>".encode("utf-8-sig"), "latin1"),
        ('<meta charset="koi8-r"><div>Привет, мир</div>'.encode("koi8-r"), None),
        ('<meta charset="utf-8"><div>Привет, мир</div>'.encode("cp1251"), "windows-1251"),
        ("<div>Привет, мир</div>".encode(), "no-such-charset"),
    ],
)
def test_bytes_are_read_as_a_browser_reads_them(data, charset):
    assert text_of(first(data, charset=charset)) == "Привет, мир"


def test_every_kind_of_mention_is_found_again_by_its_address():
    page = unweave.Page(
        '<p>Sea <b>Wind</b></p><p>By sea wind, at last</p><img alt="Sea Wind"><i data-x=\'{"a":["Sea Wind"]}\'></i>'
        '<script type="application/ld+json">{"@type":"Book","name":"Sea Wind"}</script>'
    )
    mentions = page.view(Finder).find("sea wind")
    assert len({mention.address for mention in mentions}) == 6
    assert [mention_at(page, mention.address) for mention in mentions] == mentions


@pytest.mark.parametrize("address", ["", "/html/body/p[9]", "/html/body/p/@id", '["ld:Book",3]', "p", "/html~5:9"])
def test_a_stale_address_is_a_clear_error(address):
    with pytest.raises(unweave.InputError, match="pick the value again"):
        mention_at(unweave.Page("<p>a</p>"), address)


def test_a_value_is_not_found_inside_a_word_or_a_number():
    finder = unweave.Page("<p>Seaside 1,299.00 205lb</p>").view(Finder)
    assert [bool(finder.find(value)) for value in ("Sea", "299", "1,299", "1,299.00", "205")] == [0, 0, 0, 1, 1]


def test_commented_out_json_is_not_read():
    page = unweave.Page('<!-- <script type="application/ld+json">{"@type":"Book","name":"Old"}</script> -->')
    assert page.view(Finder).find("Old") == []


def test_a_page_past_the_limit_is_refused():
    with pytest.raises(unweave.InputError, match=r"big.html is larger than the limit of 50 MB"):
        unweave.Page(bytes(limits.PAGE_BYTES + 1), name="big.html")


def test_deep_nesting_keeps_the_text():
    page = unweave.Page("<div>" * 5000 + '<b class="deep">Floor</b>')
    assert unweave.learn([unweave.Example(page, {"at": "Floor"})]).extract(page) == {"at": "Floor"}


def test_a_parsed_page_goes_to_another_process_as_its_markup():
    page = unweave.Page("<p>a</p>", "https://a.example/")
    assert page.root is not None
    copy = pickle.loads(pickle.dumps(page))
    assert (copy.markup, copy.url, copy.is_parsed) == ("<p>a</p>", "https://a.example/", False)


def test_a_path_is_read_and_its_name_is_never_taken_for_markup(tmp_path):
    path = tmp_path / "pan.html"
    path.write_text('<h1 class="name">Pan</h1>')
    wrapper = unweave.learn([unweave.Example(path, {"name": "Pan"})])
    assert wrapper.check(path).pages == wrapper.check(path.read_text()).pages == 1
    for name in (str(path), "https://quay.example/pan", "missing.html"):
        with pytest.raises(unweave.InputError, match="is not its markup"):
            wrapper.extract(name)
    with pytest.raises(unweave.InputError, match="is a folder"):
        wrapper.check(str(tmp_path))


@pytest.mark.parametrize("letters", ["ab1", "aé\u6100😀"])
def test_a_much_searched_text_gives_the_same_places_from_its_index(letters, monkeypatch):
    monkeypatch.setattr("unweave.page.finder.index._SCANS", 1000)
    chooser = random.Random(0)
    text = "".join(chooser.choices(letters, k=400))
    index = TextIndex(text)
    for _ in range(3500):
        start = chooser.randrange(len(text))
        key = text[start : start + chooser.randint(1, 25)] + chooser.choice(["", "", "a"])
        assert list(index.occurrences(key)) == [at for at in range(len(text)) if text.startswith(key, at)]

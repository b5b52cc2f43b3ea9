"""What learning promises, whatever the page."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from shop import learn, page

import unweave
from unweave.page.finder.exact import Finder

BOOK = '<h1>Sea Wind</h1><p class="price">$1,299.00</p><p class="quote">“It’s calm” – Ann</p>'
TAGS = '<h1>Tea</h1><p><a class="tag">green</a> <a class="tag">loose</a> <a class="tag more">All tags</a></p>'


def address(source, text, number=0):
    return source.view(Finder).find(text)[number].address


def test_typing_is_forgiven_and_values_come_back_as_the_page_has_them():
    wrapper = learn((BOOK, {"title": "SEA  wind", "quote": '"It\'s calm" - Ann'}))
    assert wrapper.extract(page(BOOK)) == {"title": "Sea Wind", "quote": "“It’s calm” – Ann"}


def test_a_value_that_is_not_there_names_the_field_the_page_and_the_nearest_text():
    source = unweave.Page(page(BOOK).markup, name="laptop.html")
    with pytest.raises(
        unweave.LearningError, match=r'(?s)price "\$1,299" is not on laptop.html.*"\$1,299.00".*p.price'
    ):
        unweave.learn([unweave.Example(source, {"price": "$1,299"})])


def test_a_field_that_no_example_fills_is_an_error():
    with pytest.raises(unweave.LearningError, match="No example has a value for sku"):
        learn((BOOK, {"title": "Sea Wind", "sku": None}))


def test_a_miss_is_named_and_never_silent():
    pages = [f'<h1>Item {name}</h1><p class="note">{name} note</p>' for name in ("Ash", "Elm", "Oak")]
    records = [{"note": "Ash note"}, {"note": "Elm note"}, {"note": None}]
    wrapper = learn(*zip(pages, records), method="selector")
    assert [notice.text for notice in wrapper.notices if notice.serious] == [
        'on the page, it gives "Oak note" where the example has none'
    ]


def test_a_partial_list_teaches_the_whole_unless_it_is_called_complete():
    def body(*names):
        return "<ul>" + "".join(f'<li class="{kind}">{name}</li>' for kind, name in names) + "</ul>"

    source = body(("tree new", "Ash"), ("tree new", "Elm"), ("tree", "Oak"), ("tree", "Yew"))
    assert learn((source, {"trees": ["Ash", "Elm"]})).extract(page(source))["trees"] == ["Ash", "Elm", "Oak", "Yew"]
    complete = learn((source, {"trees": ["Ash", "Elm"], "_complete": ["trees"]}))
    assert complete.extract(page(source))["trees"] == ["Ash", "Elm"]


def test_a_picked_mention_is_the_one_that_is_learned():
    source = page('<h1>Rye</h1><div class="card"><h2>Rye</h2></div>')
    for number, expected in enumerate(("Post", "Card")):
        example = unweave.Example(source, {"name": "Rye", "_picked": {"name": address(source, "Rye", number)}})
        fresh = page('<h1>Post</h1><div class="card"><h2>Card</h2></div>')
        assert unweave.learn([example]).extract(fresh) == {"name": expected}


def test_a_rejected_mention_is_left_out_and_not_cut_into_pieces():
    source = page(TAGS)
    record = {"tags": ["green", "loose"], "_rejected": {"tags": [address(source, "All tags")]}}
    wrapper = unweave.learn([unweave.Example(source, record)], method="selector")
    assert wrapper.extract(source) == {"tags": ["green", "loose"]}


def test_unlabelled_pages_tell_the_template_from_the_data():
    def post(author):
        return page(f'<p class="author">Ann Lee</p><h1>Post</h1><p><i>{author}</i></p>')

    example = unweave.Example(post("Ann Lee"), {"author": "Ann Lee"})
    assert unweave.learn([example]).extract(post("Bo Ray")) == {"author": "Ann Lee"}
    wrapper = unweave.learn([example], [post(name) for name in ("Cy Orr", "Di Fox", "Ed Poe")])
    assert wrapper.extract(post("Bo Ray")) == {"author": "Bo Ray"}


def test_a_truly_constant_field_is_still_learned():
    def post(title):
        return page(f'<h1>{title}</h1><p class="author">Ann Lee</p>')

    wrapper = unweave.learn([unweave.Example(post("Tides"), {"author": "Ann Lee"})], [post("Fog"), post("Ice")])
    assert wrapper.extract(post("Gales")) == {"author": "Ann Lee"}


def test_fields_that_sit_together_are_read_together():
    def post(heading, name):
        story = "<p>A long story about the harbour and its boats.</p>" * 80
        return f'<h2>{heading}</h2>{story}<div class="box"><h3>{name}</h3><p class="takes">5 min</p></div>'

    wrapper = learn((post("Rye", "Rye"), {"dish": "Rye", "takes": "5 min"}))
    assert wrapper.extract(page(post("My best loaf", "Spelt")))["dish"] == "Spelt"


def test_the_same_input_gives_the_same_bytes():
    assert learn((TAGS, {"tags": ["green"]})).dumps() == learn((TAGS, {"tags": ["green"]})).dumps()


words = st.text("abcdeé12 ,.$-", min_size=1, max_size=8).filter(lambda text: text.strip(" ,.$-"))
markups = st.lists(
    st.tuples(st.sampled_from(["<p>{}</p>", '<b class="x">{}</b>', "{}<br>", "<li>{}</li>", "<i>Key:</i> {} "]), words),
    min_size=1,
    max_size=6,
)


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(markups, st.integers(0, 5))
def test_a_learned_wrapper_gives_its_example_or_says_so(parts, choice):
    body, value = "".join(form.format(text) for form, text in parts), parts[choice % len(parts)][1]
    try:
        wrapper = learn((body, {"value": value}), method="selector")
    except unweave.LearningError as error:
        assert "value" in str(error)
    else:
        assert "".join(wrapper.extract(page(body))["value"].split()) == "".join(value.split())


@pytest.mark.parametrize("last", ['<a class="more">', "<a>"])
def test_rejecting_a_lists_last_item_keeps_the_unlabelled_ones(last):
    def tags(*names):
        return page(f"<ul class=tags>{''.join(f'<li><a>{name}</a>' for name in names)}<li>{last}See all</a></ul>")

    source = tags("green", "loose", "fresh")
    record = {"tags": ["green"], "_rejected": {"tags": [address(source, "See all")]}}
    wrapper = unweave.learn([unweave.Example(source, record)], method="selector")
    assert wrapper.extract(tags("black", "smoked")) == {"tags": ["black", "smoked"]}

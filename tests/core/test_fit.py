"""Pages of another kind give no values."""

import pytest
from shop import BOOKSHOP, learn, page

import unweave
from unweave.api.examples import read_examples


def product(name, price="$4.00", stock='<p class="stock">3 left</p>'):
    return f'<article class="product"><h1>{name}</h1><p class="price">{price}</p>{stock}</article>'


WRAPPER = learn((product("Pan"), {"name": "Pan", "price": "$4.00", "stock": "3 left"}))
NOTHING = {"name": None, "price": None, "stock": None}


@pytest.mark.parametrize(
    "other",
    [
        page("<h1>Page not found</h1><p>Sorry.</p>"),
        page("<h1>Seite fehlt</h1><p>Leider.</p>"),
        page('<h1>All pans</h1><ul class="listing"><li>Pan <span class="cost">$4.00</span></li></ul>'),
        unweave.Page("<title>Just a moment...</title><h1>Checking your browser</h1>"),
        unweave.Page(f"<title>Other Shop</title>{product('Pan')}"),
        unweave.Page(""),
        unweave.Page(bytes(range(256))),
    ],
    ids=["error", "error in German", "listing", "block page", "another site", "empty", "binary"],
)
def test_a_page_of_another_kind_gives_an_empty_record(other):
    assert not WRAPPER.fits(other)
    assert WRAPPER.extract(other) == NOTHING


def test_force_runs_the_rules_all_the_same():
    assert WRAPPER.extract(unweave.Page(product("Pot")), force=True)["name"] == "Pot"


def test_a_page_that_lacks_a_field_still_fits():
    assert WRAPPER.extract(page(product("Pot", stock=""))) == {"name": "Pot", "price": "$4.00", "stock": None}


def test_a_product_may_be_called_like_an_error():
    assert WRAPPER.extract(page(product("Not Found")))["name"] == "Not Found"


def test_a_lone_heading_is_not_taken_from_an_error_page():
    wrapper = unweave.learn([unweave.Example("<h1>Pan</h1>", {"name": "Pan"})])
    assert wrapper.extract("<h1>Pot</h1>") == {"name": "Pot"}
    assert wrapper.extract("<h1>404 Not Found</h1>") == {"name": None}


def test_a_wrapper_that_reads_only_json_never_parses():
    def item(sku):
        return page(
            '<div class="buy-box"></div>',
            f'<script type="application/ld+json">{{"@type":"Product","sku":"{sku}"}}</script>',
        )

    fresh = item("B-2")
    assert unweave.learn([unweave.Example(item("A-1"), {"sku": "A-1"})]).extract(fresh) == {"sku": "B-2"}
    assert not fresh.is_parsed


def lamp(name, maker='<p class="maker">Tern</p>'):
    body = f'<article class="product"><h1 class="name">{name}</h1><p class="price">$4.00</p>{maker}</article>'
    return page(body).source.replace("Quay Stores</title>", f"{name} | Quay Stores</title>")


LAMP = {"name": "Lamp", "price": "$4.00", "maker": "Tern"}
PROMOTION = '<div class="promo">Try this: <p class="price">$5.00</p><p class="maker">Vetch</p></div>'


@pytest.mark.parametrize("names", [("name", "price", "maker"), ("name", "price"), ("price", "maker")])
@pytest.mark.parametrize(
    "heading", ["Page not found", "<span>404</span>", "Forbidden", "Seite nicht gefunden", "Страница не найдена"]
)
def test_an_error_page_with_a_promoted_product_does_not_fit(names, heading):
    wrapper = unweave.learn([unweave.Example(lamp("Lamp"), {name: LAMP[name] for name in names})])
    assert not wrapper.fits(page(f"<h1>{heading}</h1>{PROMOTION}"))


def test_a_promotion_under_another_heading_does_not_fit_whatever_the_words():
    assert not unweave.learn([unweave.Example(lamp("Lamp"), LAMP)]).fits(page(f"<h1>Sivua ei löydy</h1>{PROMOTION}"))


@pytest.mark.parametrize("names", [("name", "price", "maker"), ("name",), ("price",)])
@pytest.mark.parametrize("name", ["Forbidden", "Access Denied", "Just a Moment", "404"])
def test_a_product_whose_title_reads_like_a_block_page_fits(names, name):
    wrapper = unweave.learn([unweave.Example(lamp("Lamp"), {key: LAMP[key] for key in names})])
    assert wrapper.extract(lamp(name, maker="")) == {key: (LAMP | {"name": name, "maker": None})[key] for key in names}


def test_with_a_bare_heading_only_the_words_tell_an_error_from_a_name():
    wrapper = learn(('<h1>Pan</h1><p class="price">$4.00</p>', {"name": "Pan", "price": "$4.00"}))
    assert wrapper.fits(page('<h1>Forbidden</h1><p class="price">$5.00</p>'))
    assert not wrapper.fits(page(f"<h1>Page not found</h1>{PROMOTION}"))


def test_a_page_without_any_of_its_optional_parts_fits():
    wrapper = unweave.learn(read_examples(BOOKSHOP / "examples.jsonl"))
    source = (BOOKSHOP / "pages" / "dracula.html").read_text()
    record = wrapper.extract(source[: source.index('<p class="blurb')] + source[source.index("</article>") :])
    assert (record["title"], record["price"], record["isbn"]) == ("Dracula", "$8.15", None)


@pytest.mark.parametrize(
    ("before", "sku"),
    [
        ('<script>if (s.startsWith("<!--")) skip()</script>', "B-2"),
        ('<p title="<!--">Sale</p>', "B-2"),
        ("<!-- <script>old()</script>", None),
    ],
)
def test_only_a_real_comment_hides_a_script(before, sku):
    def item(sku, before=""):
        return page(f'{before}<script type="application/ld+json">{{"@type":"Product","sku":"{sku}"}}</script><!-- -->')

    wrapper = unweave.learn([unweave.Example(item("A-1"), {"sku": "A-1"})])
    assert wrapper.extract(item("B-2", before), force=True) == {"sku": sku}

"""Pages of another kind give no values."""

import pytest
from shop import learn, page

import unweave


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

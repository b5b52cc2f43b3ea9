"""From an address and the fields' names to a table."""

import pytest
from playwright.sync_api import expect
from studio_pages import TEAS, framed, tea, tea_list, tea_row

import unweave


@pytest.fixture
def house(site):
    """Teas that link to no other tea, under a list of them."""
    trail = '<p class="breadcrumbs"><a href="/teas">All teas</a></p><a href="/help/shipping">Shipping</a>'
    links = "".join(f'<a href="/tea/{number}">{TEAS[number]}</a>' for number in range(9))
    site.answers = {f"/tea/{number}": tea(number, trail) for number in range(9)}
    site.answers |= {"/teas": framed(links), "/help/shipping": framed("<h2>Shipping</h2><p>By post.</p>")}
    site.answers["/robots.txt"] = (200, {"Content-Type": "text/plain"}, "User-agent: *\nAllow: /\nDisallow: /*/2$")
    return site


def start(user, address, fields):
    user.window.get_by_label("Address", exact=True).fill(address)
    user.window.get_by_label("Fields", exact=True).first.fill(fields)
    user.press("Make the table")


def test_an_address_and_names_give_a_table_and_then_more_pages(open_studio, visit, house):
    studio = open_studio()
    user = visit(studio)
    start(user, f"{house.url}/tea/0", "title, price=money, isbn")
    expect(user.window.locator("#preview td")).to_have_text(["Assam", "3.50"])
    expect(user.card("isbn")).to_contain_text("Nothing on the pages answers to this name")
    doubts = unweave.load(studio.folder / "wrapper.json").doubts
    expect(user.window.locator("#preview th.doubtful")).to_have_text(list(doubts))

    user.press("Fetch a few more pages like it")
    expect(user.window.locator("#toast")).to_contain_text("Added 5 pages like it")
    assert [(record["title"], record["price"]) for record in studio.records().values()] == [
        (TEAS[number], number + 3.5) for number in (0, 1, 3, 4, 5, 6)
    ]
    assert "/tea/2" not in house.paths
    expect(user.window.get_by_text("Fetch a few more pages like it")).to_have_count(0)

    user.key("3")
    user.click("Hill Estate")
    assert list(studio.records().values())[1] == {
        "_url": f"{house.url}/tea/1",
        "title": "Sencha",
        "price": 4.5,
        "isbn": "River Farm",
    }


def test_a_list_page_gives_a_row_for_each_item_and_leads_on(open_studio, visit, site):
    for page in range(3):
        site.answers[f"/teas/{page}"] = tea_list(page, after=f'<a rel="next" href="{page + 1}">Next</a>' * (page < 2))
    studio = open_studio()
    user = visit(studio)
    start(user, f"{site.url}/teas/0", "name, price")
    expect(user.window.locator("#preview .toolbar")).to_contain_text("8 rows from 1 page")
    user.press("Fetch a few more pages like it")
    expect(user.window.locator("#preview .toolbar")).to_contain_text("24 rows from 3 pages")
    assert list(studio.records().values())[2]["items"][0] == {"name": "Rooibos Tips", "price": "$23.50"}


def test_a_page_about_one_thing_gives_one_row_though_it_lists_others(open_studio):
    others = "".join(tea_row(number) for number in range(1, 5))
    studio = open_studio({"a.html": tea(0, f"<h2>You may also like</h2><ul>{others}</ul>")})
    studio.edit("pages/a.html", "ask", fields="title, price")
    assert studio.records()["pages/a.html"] == {"title": "Assam", "price": "$3.50"}


def test_an_address_that_fails_keeps_what_was_typed(open_studio, visit, site):
    user = visit(open_studio())
    start(user, f"{site.url}/gone", "title")
    expect(user.window.locator("#welcome").get_by_role("alert")).to_contain_text("HTTP 404")
    expect(user.window.locator("#welcome").get_by_label("Fields")).to_have_value("title")


def test_asking_for_a_further_field_leaves_the_labelled_ones(open_studio, visit):
    studio = open_studio({f"{number}.html": tea(number) for number in range(3)})
    studio.label("pages/0.html", "title", "Hill Estate")
    user = visit(studio)
    user.press("Find by name")
    user.dialog.get_by_label("Fields").fill("price")
    user.press("Find them")
    expect(user.cells("1.html")).to_have_text(["River Farm", "$4.50"])


def test_a_page_that_leads_to_none_like_it_says_so(open_studio, site):
    site.answers["/tea/0"] = tea(0)
    studio = open_studio()
    (page,) = studio.call("pages/fetch", urls=[f"{site.url}/tea/0"])["pages"]
    studio.label(page, "name", "Assam")
    assert "No other page like it" in studio.post("pages/more", page=page).text

"""Searching, sorting and exporting the results, in the browser."""

from playwright.sync_api import expect

import unweave


def test_results_are_explored_and_lead_back_to_their_pages(open_studio, visit, shop):
    studio = open_studio(shop / "pages")
    page = "pages/dracula.html"
    for name, words in (
        ("title", "Dracula"),
        ("price", "$8.15"),
        ("publisher", "Lantern Press"),
        ("day", "May 26, 2017"),
    ):
        studio.edit(page, "add", path=[name], spot=studio.spot(page, words))
    user = visit(studio)
    user.press("Results")
    view = user.window.locator("#results")
    titles = view.locator("tbody td:nth-of-type(1)")
    expect(titles).to_have_count(12)
    expect(view.locator(".health")).to_contain_text(["100% filled"] * 4)

    user.press("day", view)
    expect(titles.first).to_have_text("The Diary of a Nobody")
    user.press("price", view)
    user.press("price ↑", view)
    expect(titles.first).to_have_text("Middlemarch")

    view.get_by_label("Lantern Press").check()
    expect(view.locator("tbody td:nth-of-type(3)")).to_have_text(["Lantern Press"] * 4)
    view.get_by_label("Search the results").fill("nothing like it")
    user.press("Clear search and filters")
    view.get_by_label("Search the results").fill("moby")
    expect(titles).to_have_text(["Moby-Dick"])

    user.press("$11.40", view)
    user.sees_page("moby-dick.html")
    price = user.window.frame_locator("#frame").locator("p.price").bounding_box()
    expect(user.window.locator(".box.focus")).to_be_visible()
    focus = user.window.evaluate("document.querySelector('.box.focus').getBoundingClientRect().toJSON()")
    assert price["y"] <= focus["y"] + focus["height"] / 2 <= price["y"] + price["height"]

    user.press("Export")
    with user.window.expect_download() as download:
        user.dialog.get_by_text("Wrapper", exact=True).click()
    record = unweave.load(download.value.path()).extract(unweave.Page((shop / "pages/persuasion.html").read_bytes()))
    assert record["price"] == "$5.10"

"""Starting with no labels, in the browser."""

from playwright.sync_api import expect


def test_a_proposed_table_is_renamed_and_pruned(open_studio, visit, shop):
    studio = open_studio(shop / "search")
    user = visit(studio)
    user.sees_page()
    user.press("Discover")
    expect(user.dialog).to_contain_text("12 rows on 2 pages")
    user.press("Tick none")
    for sample, name in (("Frankenstein", "book"), ("$7.50", "cost")):
        column = user.dialog.locator(".proposed", has=user.window.get_by_text(sample, exact=True))
        column.get_by_role("checkbox").check()
        column.get_by_role("textbox").fill(name)
    user.press("Keep these columns")

    expect(user.window.locator("#preview thead th")).to_have_text(["Page", "book", "cost"])
    rows = [row for record in studio.records().values() for row in record["rows"]]
    assert len(rows) == 12
    assert {"book": "Dracula", "cost": "$8.15"} in rows


def test_a_page_without_records_says_so(open_studio, visit):
    user = visit(open_studio({"note.html": "<p>Closed for the holidays.</p>"}))
    user.sees_page()
    user.press("Discover")
    expect(user.dialog.get_by_role("alert")).to_contain_text("note.html")

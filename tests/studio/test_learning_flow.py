"""Predictions, corrections, undo and methods, in the browser."""

from playwright.sync_api import expect

import unweave


def article(title, *prices):
    """A reduced article shows its old price first."""
    kinds = ["price old", "price"][-len(prices) :]
    spans = " ".join(f'<span class="{kind}">{price}</span>' for kind, price in zip(kinds, prices))
    return f'<!DOCTYPE html><nav>Hardware for all</nav><main><h1>{title}</h1><p class="cost">{spans}</p></main>'


ARTICLES = {
    "1.html": article("Hammer", "$10"),
    "2.html": article("Saw", "$14"),
    "3.html": article("Drill", "$90", "$70"),
    "4.html": article("Plane", "$40", "$35"),
}


def test_the_doubtful_page_is_found_and_corrected(open_studio, visit):
    studio = open_studio(ARTICLES)
    user = visit(studio)
    user.click("$10")
    user.name("price")
    expect(user.card("price").locator(".rule")).to_contain_text("The text of")
    expect(user.cells("4.html")).to_have_text(["$40"])

    user.key("n")
    user.sees_page("3.html")
    expect(user.window.locator(".box.predicted")).to_have_count(1)
    user.click("$90")
    user.press("Wrong", user.popover)
    assert studio.examples()[1]["_rejected"] == {"price": ["/html/body/main/p/span[1]"]}
    expect(user.cells("3.html")).not_to_have_text(["$90"])

    user.key("1")
    user.click("$70")
    expect(user.cells("4.html")).to_have_text(["$35"])
    user.key("z")
    user.key("z")
    expect(user.cells("4.html")).to_have_text(["$40"])
    assert len(studio.examples()) == 1
    user.key("y")
    user.key("y")
    expect(user.cells("4.html")).to_have_text(["$35"])

    user.key("ArrowRight")
    user.press("Right", user.card("price"))
    assert studio.examples()[2]["price"] == "$35"


def test_accepting_typing_renaming_and_choosing_a_method(open_studio, visit):
    studio = open_studio(ARTICLES)
    user = visit(studio)
    user.click("Hammer")
    user.name()
    user.key("ArrowRight")
    user.key("a")
    assert [example["title"] for example in studio.examples()] == ["Hammer", "Saw"]

    user.key("1")
    user.press("Type it")
    user.dialog.get_by_label("Value").fill("Sow")
    user.press("Save")
    expect(user.dialog).to_contain_text('The nearest text is "Saw"')
    user.key("Escape")

    user.press("Edit title")
    user.dialog.get_by_label("Field name").fill("tool")
    user.press("Save")
    user.window.get_by_label("Method").select_option("delimiters")
    expect(user.card("tool").locator(".rule")).to_contain_text("h1>")
    assert unweave.load(studio.folder / "wrapper.json").fields[0].about["method"] == "delimiters"
    expect(user.cells("4.html")).to_have_text(["Plane"])

"""Back and reload, the keyboard, failures, cancelling, and two tabs."""

import pickle
import socket
from threading import Event

import pytest
from playwright.sync_api import expect
from studio_pages import tea, tea_lists, teas

import unweave
from unweave.errors import InputError, UnweaveError
from unweave.limits import check_learning_time
from unweave.sources.options import SourceOptions
from unweave.sources.refs import Failure, PageError
from unweave.studio import relearning
from unweave.studio.web import Visit
from unweave.studio.wording import in_words
from unweave.wrapper.wrapper import loads

FIRST = "pages/0.html"


@pytest.fixture
def studio(open_studio):
    studio = open_studio(teas())
    studio.label(FIRST, "name", "Assam")
    return studio


def test_back_and_reload_return_to_the_screen(studio, visit):
    user = visit(studio)
    user.sees_page("0.html")
    user.key("ArrowRight")
    user.window.get_by_label("Look").select_option("plain")
    user.press("Results")
    user.press("name", user.window.locator("#results"))
    user.window.get_by_label("Search the results").fill("oo")
    cells = user.window.locator("#results td")
    expect(cells).to_have_text(["Oolong"])

    user.window.reload()
    expect(cells).to_have_text(["Oolong"])
    expect(user.window.locator("#results th[aria-sort=ascending]")).to_have_text("name")
    user.window.go_back()
    user.sees_page("1.html")
    expect(user.window.get_by_label("Look")).to_have_value("plain")
    user.window.go_back()
    user.sees_page("0.html")
    user.window.go_forward()
    user.sees_page("1.html")
    user.window.go_forward()
    expect(user.window.get_by_label("Search the results")).to_have_value("oo")
    assert studio.token not in user.window.url


def test_a_table_is_made_with_the_keyboard_alone(open_studio, visit):
    studio = open_studio(teas())
    user = visit(studio)
    user.sees_page()
    for words, taking, name in (("assa", "Enter", "name"), ("3.50", "Shift+Enter", "price")):
        user.key("f")
        user.window.keyboard.type(words)
        user.key(taking)
        expect(user.popover.get_by_label("Field name")).to_be_focused()
        user.window.keyboard.type(name)
        user.key("Enter")
        expect(user.popover).to_be_hidden()
    expect(user.cells("3.html")).to_have_text(["Darjeeling", "6.50"])

    user.window.locator("#preview tbody button").first.focus()
    for key in ("ArrowDown", "ArrowDown", "ArrowRight", "Enter"):
        user.key(key)
    user.sees_page("2.html")


def test_no_shortcut_fires_in_a_panel(studio, visit):
    user = visit(studio)
    user.click("Hill Estate")
    user.press("A list", user.popover)
    user.window.keyboard.type("names")
    expect(user.popover.get_by_label("Field name")).to_have_value("names")
    user.popover.get_by_role("button", name="Once").focus()
    user.window.keyboard.type("azn1")
    user.settle()
    expect(user.popover).to_be_visible()
    user.sees_page("0.html")
    assert studio.call("project")["undo"] == "adding name"


def test_the_focus_stays_on_what_was_toggled(open_studio, visit):
    studio = open_studio(tea_lists())
    studio.label(FIRST, "teas.grower", "Hill Estate")
    user = visit(studio)
    user.press("Suggest values")
    expect(user.window.get_by_role("button", name="Suggest values")).to_be_focused()
    user.press("Results")
    user.window.get_by_label("River Farm").check()
    expect(user.window.locator("#results tbody tr")).to_have_count(3)
    expect(user.window.get_by_label("River Farm")).to_be_focused()


def test_undo_opens_the_page_that_it_changes_and_says_so(studio, visit):
    user = visit(studio)
    user.open("pages/2.html")
    user.key("a")
    user.key("ArrowRight")
    user.key("z")
    user.sees_page("2.html")
    expect(user.window.locator("#toast")).to_contain_text("Undid accepting the page.")


def test_one_tab_does_not_undo_what_it_has_not_seen(studio, visit):
    user = visit(studio)
    user.sees_page()
    studio.label(FIRST, "price", "$3.50")
    user.key("z")
    expect(user.window.locator("#toast")).to_contain_text("another tab")
    expect(user.card("price")).to_be_visible()


@pytest.mark.parametrize("step", ["Right", "Wrong", "All correct", "Undo", "Next page to check", "Following page"])
def test_a_stopped_server_is_reported(studio, visit, step):
    user = visit(studio)
    user.open("pages/1.html")
    studio.stop()
    user.window.evaluate("document.getElementById('toast').togglePopover(false)")
    user.press(step)
    expect(user.window.locator("#toast:popover-open")).to_contain_text("The studio is not running")


def test_a_refusal_is_reported(open_studio, visit):
    studio = open_studio({"0.html": tea(0), "1.html": "<p>Not found</p>"})
    studio.label(FIRST, "name", "Assam")
    user = visit(studio)
    user.open("pages/1.html")
    user.key("a")
    expect(user.window.locator("#toast:popover-open")).to_contain_text("Nothing was found on this page")


def test_cancelled_learning_leaves_all_as_it_was(studio, visit, monkeypatch):
    def endless(*_, **__):
        while not Event().wait(0.01):
            check_learning_time()

    before = studio.records(), studio.examples()
    monkeypatch.setattr(relearning, "learn", endless)
    user = visit(studio)
    user.click("$3.50")
    user.popover.get_by_role("button", name="Add field").click()
    expect(user.window.locator(".bar .progress")).to_contain_text("Learning price")
    user.press("Cancel")
    expect(user.window.locator(".job")).to_have_count(0)
    assert list(studio.fields()) == ["name"]
    assert (studio.records(), studio.examples()) == before


@pytest.mark.parametrize(
    ("problem", "words"),
    [
        (Failure("a", "timed out", "It took over 15 s. Try a longer --timeout."), "Timed out. Try again later."),
        (InputError("Choose one from 1 to 3.", "--lists shows them."), "Choose one from 1 to 3."),
        (
            InputError('"a --b" is not on the page. It has `div.card--wide` and --wide in it.'),
            '"a --b" is not on the page. It has `div.card--wide` and --wide in it.',
        ),
        (
            PermissionError(13, "Permission denied", "books/studio.json"),
            "books/studio.json cannot be used: permission denied.",
        ),
    ],
)
def test_messages_name_no_option_and_no_error_number(problem, words):
    assert in_words(problem) == words


def test_a_refused_connection_is_told_without_its_number():
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{unheard.getsockname()[1]}/"
        with Visit(address, SourceOptions(retries=0)) as visit, pytest.raises(PageError) as raised:
            visit.page(address)
    assert "refused" in raised.value.detail and "[" not in raised.value.detail


@pytest.mark.parametrize(
    ("fail", "option"),
    [
        (lambda: unweave.discover(["<p>One</p>", "<p>One</p><hr>"]), "`unweave learn`"),
        (lambda: unweave.learn([unweave.Example("<script>fill()</script><p>Wait", {"name": "Fig"})]), "--render"),
        (lambda: unweave.learn([unweave.Example("<p>03/04/2020", {"on": "03/04/2020"})], types={"on": "date"}), "on="),
        (lambda: loads(b"{}"), "`unweave learn -o`"),
    ],
)
def test_a_remedy_of_the_command_line_is_kept_apart_even_from_a_worker(fail, option):
    with pytest.raises(UnweaveError) as raised:
        fail()
    error = pickle.loads(pickle.dumps(raised.value))
    assert str(error) == str(raised.value) and option in str(error)
    assert str(error).startswith(in_words(error)) and option not in in_words(error)

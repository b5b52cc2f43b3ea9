"""Taking a page after its JavaScript has run in Chromium."""

import os
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote, urlsplit
from urllib.request import getproxies

from unweave.errors import InputError, UnweaveError
from unweave.extras import require
from unweave.page.page import Page
from unweave.page.responses import without_login
from unweave.sources.chromium import find_chromium
from unweave.sources.options import SourceOptions
from unweave.sources.refs import PageError, check_type, checked_page
from unweave.sources.retries import TransientError, check_answer
from unweave.sources.sites import user_agent
from unweave.sources.web import private_headers, timed_out
from unweave.storage import is_url

if TYPE_CHECKING:
    from playwright import sync_api

_QUIET_WITHIN = 5.0
"""The seconds to wait for the network to fall quiet. A page that polls never does."""
_NOWHERE = "nowhere.invalid"
# Chromium calls on its maker's services whatever Playwright turns off. So the browser itself gets a proxy that is
# never looked up, and only the context that holds the pages gets a way out.
_KEPT_HOME = [f"--proxy-server=http://{_NOWHERE}", f"--host-resolver-rules=MAP {_NOWHERE} ~NOTFOUND"]


class Browser:
    """It starts with the first page. Cookies that sites set are kept from one page to the next."""

    def __init__(self, options: SourceOptions) -> None:
        self.options = options
        self._stack = ExitStack()
        self._context: sync_api.BrowserContext | None = None

    def close(self) -> None:
        self._stack.close()

    def fetch(self, url: str) -> Page:
        require("playwright", "render", "--render")
        from playwright.sync_api import Error, TimeoutError

        if not is_url(url) and not os.path.isfile(url):
            raise PageError("not found", "Check the path.")
        context = self._context = self._context or self._start()
        try:
            tab = context.new_page()
            try:
                return self._render(tab, url)
            finally:
                tab.close()
        except TimeoutError:
            raise timed_out(self.options) from None
        except Error as error:
            reason = error.message.splitlines()[0].replace(url, without_login(url))
            kind = TransientError if "net::ERR_CONNECTION" in reason else PageError
            raise kind("connection failed" if "net::" in reason else "not rendered", reason) from None

    def _start(self) -> "sync_api.BrowserContext":
        from playwright.sync_api import Error, sync_playwright

        playwright = self._stack.enter_context(sync_playwright())
        program = find_chromium(playwright)
        try:
            browser = playwright.chromium.launch(executable_path=program, args=_KEPT_HOME)
        except Error as error:
            raise UnweaveError(f"{program} did not start: {error.message.splitlines()[0]}") from None
        agent = f"Mozilla/5.0 (compatible; {user_agent()}) HeadlessChrome/{browser.version}"
        proxy = _proxy(self.options.proxy)
        context = browser.new_context(user_agent=agent, proxy=proxy, accept_downloads=False, service_workers="block")
        context.set_default_timeout(self.options.timeout * 1000)
        return context

    def _render(self, tab: "sync_api.Page", url: str) -> Page:
        from playwright.sync_api import TimeoutError

        if self.options.headers or self.options.cookies:
            self._add_private_headers(tab, url)
        documents: list[sync_api.Response] = []
        tab.on("response", lambda got: documents.append(got) if _is_document(got, tab) else None)
        try:
            tab.goto(url if is_url(url) else Path(url).resolve().as_uri(), wait_until="domcontentloaded")
        finally:
            _check(documents)  # Chromium takes an error status with no body for a failed connection
        if self.options.wait_for:
            try:
                tab.wait_for_selector(f"css={self.options.wait_for}", state="attached")
            except TimeoutError:
                raise PageError("timed out", f"Nothing matched {self.options.wait_for} in time.") from None
        else:
            with suppress(TimeoutError):
                tab.wait_for_load_state("networkidle", timeout=min(_QUIET_WITHIN, self.options.timeout) * 1000)
        _check(documents)  # a script may have gone on to an error page
        # Unlike `tab.content()`, this gives up on a page whose script never ends.
        markup = tab.locator(":root").evaluate(_SERIALIZE)
        return checked_page(markup, without_login(url), without_login(tab.url) if is_url(tab.url) else None)

    def _add_private_headers(self, tab: "sync_api.Page", asked: str) -> None:
        """Playwright's own routes repeat their headers on a redirect to anywhere. Chromium's ask at each step."""
        from playwright.sync_api import Error

        session = tab.context.new_cdp_session(tab)

        def paused(event: dict[str, Any]) -> None:
            headers = {name.lower(): value for name, value in event["request"]["headers"].items()}
            headers |= private_headers(event["request"]["url"], asked, self.options, headers.get("cookie", ""))
            entries = [{"name": name, "value": value} for name, value in headers.items()]
            with suppress(Error):  # the page has dropped the request, or is closed
                session.send("Fetch.continueRequest", {"requestId": event["requestId"], "headers": entries})

        session.on("Fetch.requestPaused", paused)
        session.send("Fetch.enable")


_SERIALIZE = "root => (document.compatMode == 'CSS1Compat' ? '<!DOCTYPE html>' : '') + root.outerHTML"


def _is_document(response: "sync_api.Response", tab: "sync_api.Page") -> bool:
    is_main = response.request.is_navigation_request() and response.frame == tab.main_frame
    return is_main and is_url(response.url) and not 300 <= response.status < 400


def _check(documents: "list[sync_api.Response]") -> None:
    for response in documents[-1:]:
        check_answer(response.status, response.headers.get("retry-after"))
        check_type(response.headers.get("content-type"))


def _proxy(given: str | None) -> "sync_api.ProxySettings":
    usual = {} if given else getproxies()
    address = given or usual.get("https") or usual.get("http") or usual.get("all")
    if not address:
        return {"server": f"http://{_NOWHERE}", "bypass": "*,localhost,127.0.0.1,[::1]"}
    try:
        parts = urlsplit(address)
    except ValueError:
        raise InputError("The proxy is not a valid address. Write it as http://host:port.") from None
    login = unquote(parts.username or "") or None, unquote(parts.password or "") or None
    return {"server": without_login(address), "username": login[0], "password": login[1], "bypass": usual.get("no")}

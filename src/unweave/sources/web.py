"""Fetching one URL over HTTP."""

import time

import httpx2

from unweave.errors import InputError
from unweave.page.page import Page
from unweave.page.responses import without_login
from unweave.sources import sites
from unweave.sources.options import SourceOptions
from unweave.sources.refs import PageError, check_size, check_type, checked_page
from unweave.sources.retries import TransientError, check_answer

MOST_REDIRECTS = 20


def timed_out(options: SourceOptions) -> TransientError:
    return TransientError("timed out", f"It took over {options.timeout:g} s. Try a longer --timeout.")


def private_headers(url: str, asked: str, options: SourceOptions, cookies: str = "") -> dict[str, str]:
    """The user's headers and cookies, if a request made on the way to `asked` may have them.

    `cookies` are those that the site has set itself, which replace the user's of the same name.
    """
    named = [f"https://{s}" if asked.lower().startswith("https:") and "://" not in s else s for s in options.sites]
    if not sites.is_meant_for(url, named or [asked]):
        return {}
    headers = {name.lower(): value for name, value in options.headers.items()}
    pairs = [*headers.get("cookie", "").split(";"), *map("=".join, options.cookies.items()), *cookies.split(";")]
    jar = {pair.partition("=")[0]: pair for pair in map(str.strip, pairs) if pair}
    return headers | ({"cookie": "; ".join(jar.values())} if jar else {})


class Client:
    """Threads may share one."""

    def __init__(self, options: SourceOptions) -> None:
        self.options = options
        headers = {"User-Agent": sites.user_agent(), "Accept": "text/html,application/xhtml+xml,*/*;q=0.8"}
        limits = httpx2.Limits(max_connections=None, max_keepalive_connections=options.connections)
        try:
            self._http = httpx2.Client(headers=headers, proxy=options.proxy, timeout=options.timeout, limits=limits)
        except (ValueError, httpx2.InvalidURL):
            raise InputError("The proxy is not a valid address. Write it as http://host:port.") from None
        except ImportError as error:
            raise InputError(f"The proxy cannot be used: {error}") from None

    def close(self) -> None:
        self._http.close()

    def fetch(self, url: str) -> Page:
        try:
            return self._follow(url, time.monotonic() + self.options.timeout)
        except httpx2.TimeoutException:
            raise timed_out(self.options) from None
        except (httpx2.InvalidURL, httpx2.UnsupportedProtocol, httpx2.LocalProtocolError, UnicodeError) as error:
            raise PageError("bad address", f"{str(error).rstrip('.')}.") from None
        except httpx2.DecodingError as error:
            raise PageError("damaged", f"The answer does not unpack: {error}.") from None
        except httpx2.TransportError as error:
            kind = PageError if "CERTIFICATE" in str(error) else TransientError
            raise kind("connection failed", f"{str(error).rstrip('.') or type(error).__name__}.") from None

    def _follow(self, asked: str, deadline: float) -> Page:
        """Redirects are followed here, as httpx would carry the user's own headers on to any other site."""
        url = httpx2.URL(asked)
        for _ in range(MOST_REDIRECTS + 1):
            request = self._http.build_request("GET", url)
            request.headers.update(private_headers(str(url), asked, self.options, request.headers.get("cookie", "")))
            response = self._http.send(request, stream=True)
            try:
                if not response.has_redirect_location:
                    return self._page(response, asked, deadline)
                url = url.join(response.headers["Location"])
            finally:
                response.close()
            if time.monotonic() > deadline:
                raise timed_out(self.options)
        raise PageError("redirect loop", f"It redirects more than {MOST_REDIRECTS} times. It may need a cookie.")

    def _page(self, response: httpx2.Response, asked: str, deadline: float) -> Page:
        check_answer(response.status_code, response.headers.get("Retry-After"))
        check_type(response.headers.get("Content-Type"))
        if (stated := response.headers.get("Content-Length", "")).isdecimal():
            check_size(int(stated))
        body = bytearray()
        for piece in response.iter_bytes():
            body += piece
            check_size(len(body))
            if time.monotonic() > deadline:  # httpx times each read, which a slow drip would never trip
                raise timed_out(self.options)
        address = without_login(str(response.url))
        return checked_page(bytes(body), without_login(asked), address, response.charset_encoding)

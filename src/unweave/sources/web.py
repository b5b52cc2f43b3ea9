"""Fetching one URL over HTTP. Every command that downloads does it here."""

import re
import time
from collections import defaultdict

import httpx2

from unweave.errors import InputError, reason_of
from unweave.page.responses import without_login
from unweave.sources import sites
from unweave.sources.options import SourceOptions
from unweave.sources.refs import PageError, check_size, check_type
from unweave.sources.replies import Gate, Reply
from unweave.sources.retries import TransientError, check_answer

MOST_REDIRECTS = 20
_ACCEPTED = "text/html,application/xhtml+xml,*/*;q=0.8"
# The first three no longer describe the body, and a session's cookie must not be kept in a file.
_DROPPED_HEADERS = (b"content-length", b"content-encoding", b"transfer-encoding", b"set-cookie", b"set-cookie2")
_REFRESH_WITHIN = 4096
# A page that moves on only after a while has something to show first.
_AT_ONCE = re.compile(r"""\s*[01](?:\.0*)?\s*[;,]\s*(?:url\s*=\s*)?["']?([^"']+)""", re.IGNORECASE)


def timed_out(options: SourceOptions) -> TransientError:
    return TransientError("timed out", f"It took over {options.timeout:g} s. Try a longer --timeout.")


def private_headers(url: str, asked: str, options: SourceOptions, cookies: str = "") -> dict[str, str]:
    """The cookies of a request made on the way to `asked`, with the user's headers and cookies if it may have them.

    `cookies` are those that sites have set. They replace the user's of the same name, and are then as private.
    """
    headers = {name.lower(): value for name, value in options.headers.items()}
    given = _cookies(";".join([headers.pop("cookie", ""), *map("=".join, options.cookies.items())]))
    kept = _cookies(cookies)
    named = [f"https://{s}" if asked.lower().startswith("https:") and "://" not in s else s for s in options.sites]
    if (headers or given) and sites.is_meant_for(url, named or [asked]):
        pairs = [pair for name, pair in dict(given).items() if name not in dict(kept)] + [pair for _, pair in kept]
    else:
        headers, pairs = {}, [pair for name, pair in kept if name not in dict(given)]
    return headers | ({"cookie": "; ".join(pairs)} if pairs else {})


def _cookies(header: str) -> list[tuple[str, str]]:
    return [(pair.partition("=")[0], pair) for part in header.split(";") if (pair := part.strip(" "))]


class Client:
    """Threads may share one."""

    def __init__(self, options: SourceOptions) -> None:
        self.options = options
        headers = {"User-Agent": sites.user_agent(), "Accept": _ACCEPTED}
        limits = httpx2.Limits(max_connections=None, max_keepalive_connections=max(options.connections, 20))
        try:
            self._http = httpx2.Client(headers=headers, proxy=options.proxy, timeout=options.timeout, limits=limits)
        except (ValueError, httpx2.InvalidURL):
            raise InputError("The proxy is not a valid address. Write it as http://host:port.") from None
        except ImportError as error:
            raise InputError(f"The proxy cannot be used: {error}") from None
        # One jar for each port, since another port is another site, which a jar does not know.
        self._jars: defaultdict[int | None, httpx2.Cookies] = defaultdict(httpx2.Cookies)

    def close(self) -> None:
        self._http.close()

    def fetch(self, url: str, gate: Gate | None = None, any_type: bool = False) -> Reply:
        """Unless `any_type`, what is plainly no page is refused before it is downloaded."""
        try:
            return self._follow(url, gate, any_type)
        except httpx2.TimeoutException:
            raise timed_out(self.options) from None
        except (httpx2.InvalidURL, httpx2.UnsupportedProtocol, httpx2.LocalProtocolError, UnicodeError) as error:
            raise PageError("bad address", f"{str(error).rstrip('.')}.") from None
        except httpx2.DecodingError as error:
            raise PageError("damaged", f"The answer does not unpack: {error}.") from None
        except httpx2.TransportError as error:
            reason = reason_of(error)
            if "CERTIFICATE" in reason:
                raise PageError("connection failed", f"The site's certificate is not valid: {reason}.") from None
            raise TransientError("connection failed", f"{reason}.") from None

    def _follow(self, asked: str, gate: Gate | None, any_type: bool) -> Reply:
        """Redirects are followed here, as httpx would carry the user's own headers on to any other site."""
        url, seconds_left = httpx2.URL(asked), self.options.timeout
        for _ in range(MOST_REDIRECTS + 1):
            watch = gate(str(url)) if gate else None
            deadline = time.monotonic() + seconds_left
            response = self._send(url, asked, watch)
            try:
                if response.has_redirect_location:
                    target = response.headers["Location"]
                elif not (target := _refresh_target(reply := self._reply(response, deadline, any_type))):
                    return reply
            finally:
                response.close()
            url = url.join(target)
            if (seconds_left := deadline - time.monotonic()) < 0:
                raise timed_out(self.options)
        raise PageError("redirect loop", f"It redirects more than {MOST_REDIRECTS} times. It may need a cookie.")

    def _send(self, url: httpx2.URL, asked: str, watch: object) -> httpx2.Response:
        """Cookies are bytes in no stated encoding. As Latin-1, they go back just as they came."""
        jar, timeout = self._jars[url.port], {"timeout": self._http.timeout.as_dict()}
        request = httpx2.Request("GET", url, headers=self._http.headers, extensions=timeout)
        if callable(watch):
            request.extensions["trace"] = watch
        request.headers.encoding = "latin-1"
        if jar:
            jar.set_cookie_header(request)
        cookies = request.headers.pop("cookie", "").encode("latin-1").decode(errors="surrogateescape")
        for name, value in private_headers(str(url), asked, self.options, cookies).items():
            request.headers[name] = value.encode(errors="surrogateescape").decode("latin-1")
        response = self._http.send(request, stream=True)
        headers, response.headers = response.headers, httpx2.Headers(response.headers.raw, encoding="latin-1")
        jar.extract_cookies(response)
        response.headers = headers
        return response

    def _reply(self, response: httpx2.Response, deadline: float, any_type: bool) -> Reply:
        check_answer(response.status_code, response.headers.get("Retry-After"))
        if not any_type:
            check_type(response.headers.get("Content-Type"))
        if (stated := response.headers.get("Content-Length", "")).isdecimal():
            check_size(int(stated))
        body = bytearray()
        for piece in response.iter_bytes():
            body += piece
            check_size(len(body))
            if time.monotonic() > deadline:  # httpx times each read, which a slow drip would never trip
                raise timed_out(self.options)
        headers = [(name, value) for name, value in response.headers.raw if name.lower() not in _DROPPED_HEADERS]
        return Reply(without_login(str(response.url)).partition("#")[0], headers, bytes(body), time.time())


def _refresh_target(reply: Reply) -> str:
    """Where a `<meta http-equiv="refresh">` sends a browser at once; empty if nowhere else."""
    if not re.search(rb"http-equiv\s*=\s*.?refresh", reply.body[:_REFRESH_WITHIN].lower()):
        return ""
    meta = reply.page(reply.url).root.select_one('meta[http-equiv="refresh" i]:not(noscript *, template *)')
    found = _AT_ONCE.match(meta.attr("content") or "") if meta is not None else None
    target = str(httpx2.URL(reply.url).join(found[1].strip())) if found else ""
    return target if sites.site_of(target) and target.partition("#")[0] != reply.url else ""

"""Manners on the web: who we say we are, who may see the user's headers, and how long to wait."""

import time
from collections.abc import Iterable
from email.utils import mktime_tz, parsedate_tz
from functools import cache
from urllib.parse import urlsplit

from unweave.sources.refs import PageError

RETRIED_STATUSES = (408, 429, 500, 502, 503, 504)
LONGEST_WAIT = 120.0
"""A site that asks for a longer pause, in seconds, is taken to have refused."""


@cache
def user_agent() -> str:
    from importlib.metadata import version

    return f"unweave/{version('unweave')}"


def site_of(url: str) -> str:
    """The host, without `www.`, and the port if it is not the usual one. A bare host is its own site."""
    try:
        parts = urlsplit(url if "://" in url else f"//{url}")
        host, port = (parts.hostname or "").encode("idna").decode().removeprefix("www."), parts.port
    except ValueError:
        return ""
    return host if port in (None, 80, 443) else f"{host}:{port}"


def is_meant_for(url: str, sites: Iterable[str]) -> bool:
    """Whether what was given for these sites, hosts or URLs, may go to a URL. Never from https to http."""
    site, is_secure = site_of(url), url.lower().startswith("https:")
    return bool(site) and any(site_of(s) == site and (is_secure or not s.lower().startswith("https:")) for s in sites)


def retry_after(header: str | None) -> float | None:
    """The seconds that a Retry-After header asks for, as a number or as a date."""
    text = (header or "").strip()
    if text.isascii() and text.replace(".", "", 1).isdecimal():
        return float(text)
    try:
        moment = parsedate_tz(text)
        return max(0.0, mktime_tz(moment) - time.time()) if moment else None
    except (ValueError, OverflowError):
        return None


def check_status(status: int) -> None:
    """An error page is not the page that was asked for."""
    if not 200 <= status < 300:
        remedy = {401: _LOG_IN, 403: _LOG_IN, 404: "Check the address.", 429: "Try again later, with --connections 1."}
        raise PageError(f"HTTP {status}", remedy.get(status, ""))


_LOG_IN = "If the site needs a login, give it with --cookie or --header."

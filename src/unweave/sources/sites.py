"""Who we say we are on the web, and which sites may see the user's headers."""

from collections.abc import Iterable
from functools import cache
from urllib.parse import urlsplit

from unweave.sources.refs import PageError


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


def check_status(status: int) -> None:
    """An error page is not the page that was asked for."""
    if not 200 <= status < 300:
        remedy = {401: _LOG_IN, 403: _LOG_IN, 404: "Check the address.", 429: "Try again later, with --connections 1."}
        raise PageError(f"HTTP {status}", remedy.get(status, ""))


_LOG_IN = "If the site needs a login, give it with --cookie or --header."

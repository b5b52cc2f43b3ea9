"""Which addresses can be crawled, and which of them are one page."""

from urllib.parse import urlsplit

from w3lib.url import canonicalize_url, safe_url_string

from unweave.page.responses import without_login
from unweave.sources.sites import site_of

LONGEST_URL = 8000


def crawlable(url: str) -> str:
    """The address as it is asked for: escaped, with no login and no fragment. Empty if it is no web address."""
    if len(url) > LONGEST_URL or not url[:8].lower().startswith(("http://", "https://")) or not site_of(url):
        return ""
    try:
        return safe_url_string(without_login(url.partition("#")[0]))
    except ValueError:
        return ""


def page_key(url: str) -> str:
    """Equal for addresses that differ only in scheme, `www.`, escapes or the order of their parameters."""
    return f"{site_of(url)} {canonicalize_url(urlsplit(url)._replace(scheme='http', netloc='host').geturl())}"

"""Keeping requests that a stranger's page or program asks for away from this computer and its network."""

import socket
from collections.abc import Callable, Iterable
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import Any

import httpx2

from unweave.sources.refs import PageError
from unweave.sources.sites import site_of

Resolver = Callable[[str], Iterable[str]]

_TRANSLATED = ip_network("64:ff9b::/96")

PRIVATE_ADDRESS = "private address"
"""The cause of a refusal."""


def resolve_host(host: str) -> list[str]:
    """Empty for a name that is unknown here. The request then fails by itself, or a proxy knows the name."""
    try:
        return [str(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]
    except (OSError, UnicodeError):
        return []


def is_public(address: str) -> bool:
    found = ip_address(address.partition("%")[0])
    if isinstance(found, IPv6Address):  # it may only be a way to write an IPv4 address
        found = (
            found.ipv4_mapped or found.sixtofour or (IPv4Address(found.packed[-4:]) if found in _TRANSLATED else found)
        )
    is_site_local = isinstance(found, IPv6Address) and found.is_site_local
    return found.is_global and not (found.is_multicast or found.is_reserved or is_site_local)


class PublicOnly:
    """A gate for `Client.fetch`, which shows it each redirect too. `allowed` are hosts or URLs, whose port counts."""

    def __init__(self, allowed: Iterable[str] = (), resolve: Resolver = resolve_host) -> None:
        self._allowed, self._resolve = set(map(site_of, allowed)) - {""}, resolve

    def __call__(self, url: str) -> "_PeerCheck | None":
        if site_of(url) in self._allowed:
            return None
        host = httpx2.URL(url).raw_host.decode("ascii")
        if not all(map(is_public, self._resolve(host))):
            raise _refusal(host)
        return _PeerCheck(host)


class _PeerCheck:
    """A name may resolve otherwise the second time, so the connection is looked at before anything is sent on it."""

    def __init__(self, host: str) -> None:
        self._host, self._is_direct = host, True

    def __call__(self, event: str, about: dict[str, Any]) -> None:
        if event.endswith("connect_tcp.started"):
            self._is_direct = about["host"] == self._host  # or else it is the user's own proxy
        elif event.endswith("connect_tcp.complete") and self._is_direct:
            stream = about["return_value"]
            if not is_public(stream.get_extra_info("server_addr")[0]):
                stream.close()
                raise _refusal(self._host)


def _refusal(host: str) -> PageError:
    return PageError(PRIVATE_ADDRESS, f"It leads to {host}, on this computer or its network, which was not asked for.")

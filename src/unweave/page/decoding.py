"""Bytes to text, for files that are not pages."""

from turbohtml.detect import detect


def decode(data: bytes) -> str:
    """As a browser would read them: by their byte-order mark, or else by what they look like."""
    return data.decode(detect(data).codec or "utf-8").removeprefix("\ufeff")

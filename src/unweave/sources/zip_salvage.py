"""Reading a zip file from its start. Its index is at the end, so zipfile can read nothing of one that is cut off."""

import struct
import zlib
from collections.abc import Iterator
from typing import BinaryIO

from unweave import limits

_HEADER = struct.Struct("<4s2xHH4xIIIHH")
_MEMBER, _DESCRIPTOR = b"PK\x03\x04", b"PK\x07\x08"
_STORED, _DEFLATED = 0, 8
_SIZES_FOLLOW, _NAME_IS_UTF8 = 0x8, 0x800
_PIECE = 1 << 14


def salvage(stream: BinaryIO) -> Iterator[tuple[str, bytes, int]]:
    """Each whole member's name, content and end. Raises OSError at the damage."""
    stream.seek(0)
    while len(header := stream.read(_HEADER.size)) == _HEADER.size and header.startswith(_MEMBER):
        _, flags, method, checksum, packed_size, _, name_length, extra_length = _HEADER.unpack(header)
        name = stream.read(name_length).decode("utf-8" if flags & _NAME_IS_UTF8 else "cp437", "replace")
        stream.read(extra_length)
        if method not in (_STORED, _DEFLATED):
            raise OSError("its index is missing")
        data = _inflate(stream) if method == _DEFLATED else stream.read(min(packed_size, limits.PAGE_BYTES))
        if flags & _SIZES_FOLLOW:
            checksum = _read_descriptor(stream)
        if zlib.crc32(data) != checksum:
            raise OSError(f"{name} is not whole")
        yield name, data, stream.tell()


def _inflate(stream: BinaryIO) -> bytes:
    inflater, data = zlib.decompressobj(-zlib.MAX_WBITS), bytearray()
    try:
        while not inflater.eof and len(data) <= limits.PAGE_BYTES and (piece := stream.read(_PIECE)):
            data += inflater.decompress(piece)
    except zlib.error as error:
        raise OSError(str(error)) from None
    if not inflater.eof:
        raise OSError("a member has no end")
    stream.seek(stream.tell() - len(inflater.unused_data))
    return bytes(data)


def _read_descriptor(stream: BinaryIO) -> int:
    """The checksum that follows a member's data. The two sizes after it have four bytes each, or eight."""
    start, ahead = stream.tell(), stream.read(32)
    at = 4 if ahead.startswith(_DESCRIPTOR) else 0
    stream.seek(start + at + (12 if ahead[at + 12 : at + 14] in (b"PK", b"P", b"") else 20))
    return int.from_bytes(ahead[at : at + 4], "little")

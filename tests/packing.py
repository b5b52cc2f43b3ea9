"""The example bookshop's pages in each kind of container."""

import gzip
import io
import tarfile
import zipfile

from loopback import SHOP

PAGES = {path.name: path.read_bytes() for path in sorted(SHOP.glob("pages/*.html"))}


def warc_record(url, body, status="200 OK", headers="Content-Type: text/html", kind="response", extra=""):
    block = f"HTTP/1.1 {status}\r\n{headers}\r\n\r\n".encode() + body
    head = (
        f"WARC/1.1\r\nWARC-Type: {kind}\r\nWARC-Target-URI: {url}\r\n{extra}"
        f"Content-Type: application/http; msgtype={kind}\r\nContent-Length: {len(block)}\r\n\r\n"
    )
    return head.encode() + block + b"\r\n\r\n"


def warc_records(pages=PAGES):
    return [warc_record(f"https://books.example/{name}", body) for name, body in pages.items()]


def warc_gz(pages=PAGES):
    return b"".join(map(gzip.compress, warc_records(pages)))


def zipped(pages=PAGES, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, body in pages.items():
            archive.writestr(name, body)
    return data.getvalue()


def tarred(pages=PAGES, compression=""):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode=f"w:{compression}") as archive:
        for name, body in pages.items():
            info = tarfile.TarInfo(name)
            info.size = len(body)
            archive.addfile(info, io.BytesIO(body))
    return data.getvalue()


def values(records):
    return [{name: value for name, value in record.items() if not name.startswith("_")} for record in records]

"""Keeping a crawl's pages as a WARC."""

import gzip
import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

from unweave import extras
from unweave.errors import InputError
from unweave.run.crawl.messages import Download
from unweave.sinks.places import writing


@contextmanager
def open_archive(path: str) -> Iterator[Callable[[Download], object]]:
    """Yields the function that adds a page. The file takes its place only when the block ends well."""
    if not path.lower().endswith((".warc", ".warc.gz")):
        raise InputError(f"{path} does not name a WARC. End it in .warc.gz or .warc.")
    extras.require("fastwarc", "crawl", "Keeping a WARC")
    # Each record is a gzip member of its own, so that readers can seek to it.
    pack = (lambda record: gzip.compress(record, 6, mtime=0)) if path.lower().endswith(".gz") else bytes
    with writing(path) as scratch, scratch.open("wb") as stream:
        yield lambda download: stream.write(pack(_record(download)))


def _record(download: Download) -> bytes:
    from fastwarc.warc import WarcRecord, WarcRecordType

    record = WarcRecord()
    record.init_headers(WarcRecordType.response)
    record.record_date = datetime.fromtimestamp(download.time, UTC)
    record.headers["WARC-Target-URI"] = download.url
    record.is_http = True
    headers = [*download.headers, (b"Content-Length", b"%d" % len(download.body))]
    head = b"".join(b"%s: %s\r\n" % (name, b" ".join(value.splitlines())) for name, value in headers)
    record.set_bytes_content(b"HTTP/1.1 200 OK\r\n%s\r\n%s" % (head, download.body))
    written = io.BytesIO()
    record.write(written, checksum_data=True)
    return written.getvalue()

"""The crawl's end of its downloading process.

Scrapy's reactor runs once in a process and takes over its signals, so it gets a process of its own. That way a program
or a notebook can crawl any number of times, and extraction goes on while Scrapy waits.
"""

import subprocess
import sys
from contextlib import suppress

from unweave.errors import UnweaveError
from unweave.run.crawl.messages import Download, DownloadSettings, Halt, Miss, receive, send
from unweave.run.crawl.state import State

_AGAIN = "Run the crawl again to resume it."


class Downloads:
    def __init__(self, download_settings: DownloadSettings, state: State | None) -> None:
        self._download_settings, self._state = download_settings, state
        self._process: subprocess.Popen[bytes] | None = None
        self._arrived: dict[str, Download | Miss] = {}

    def ask(self, url: str) -> None:
        if self._state is not None and url in self._state:
            return
        with suppress(BrokenPipeError):  # `answer` finds that the process is gone, and says so
            if self._process is None:
                self._process = subprocess.Popen(
                    [sys.executable, "-P", "-m", "unweave.run.crawl.spider"],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    start_new_session=True,  # Ctrl-C is for this process; that one ends when its pipe does
                )
                self._send(self._download_settings)
            self._send(url)

    def _send(self, message: DownloadSettings | str) -> None:
        assert self._process and self._process.stdin
        send(self._process.stdin, message)

    def answer(self, url: str) -> Download | Miss:
        """Wait for what became of an address that was asked for."""
        if url not in self._arrived and self._state is not None and url in self._state:
            return self._state.get(url)
        while url not in self._arrived:
            self._receive()
        return self._arrived.pop(url)

    def _receive(self) -> None:
        assert self._process and self._process.stdout
        message = receive(self._process.stdout)
        if message is None:
            raise UnweaveError(f"The process that downloads ended, with status {self._process.wait()}. {_AGAIN}")
        if isinstance(message, Halt):
            raise UnweaveError(f"{message.reason} {_AGAIN}")
        url, answer = message
        self._arrived[url] = answer
        if self._state is not None and isinstance(answer, Download):
            self._state.put(url, answer)

    def close(self) -> None:
        if self._process is not None:
            with suppress(BrokenPipeError), self._process:
                self._process.kill()  # it keeps nothing that could be lost

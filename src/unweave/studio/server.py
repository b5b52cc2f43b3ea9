"""Serving a project on this computer alone."""

import os
import secrets
import socket
from threading import Timer
from types import FrameType

import uvicorn

from unweave.errors import InputError
from unweave.studio.app import create_app
from unweave.studio.guard import HOST
from unweave.studio.workspace import Workspace

_PATIENCE_SECONDS = 1.5


class _Interruptible(uvicorn.Server):
    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """Learning cannot be cancelled. Every label is on disk before it starts, so it is not waited for."""
        timer = Timer(_PATIENCE_SECONDS, os._exit, [0])
        timer.daemon = True
        timer.start()
        super().handle_exit(sig, frame)


class Server:
    """It listens from the start, so its `address` can be opened before `run` is called."""

    def __init__(self, space: Workspace, port: int = 0) -> None:
        try:
            self._socket = socket.create_server((HOST, port))
        except OSError as error:
            raise InputError(
                f"Port {port} cannot be used: {error.strerror}. Choose another, or leave it out."
            ) from None
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each answer waits 40 ms for an ACK
        port, token = self._socket.getsockname()[1], secrets.token_urlsafe(24)
        self.address = f"http://{HOST}:{port}/#token={token}"
        config = uvicorn.Config(
            create_app(space, token, port),
            log_level="warning",
            lifespan="off",
            ws="none",
            proxy_headers=False,
        )
        self._server = _Interruptible(config)

    def run(self) -> None:
        self._server.run([self._socket])

    def stop(self) -> None:
        self._server.should_exit = True

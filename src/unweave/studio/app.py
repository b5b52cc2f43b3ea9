"""The web application: static files, the empty frame that pages are built in, and the calls."""

from collections.abc import Awaitable, Callable
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, get_type_hints
from urllib.parse import quote

import msgspec
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from unweave.errors import InputError, UnweaveError
from unweave.limits import MEGABYTE
from unweave.studio import data_calls, labelling_calls
from unweave.studio.downloads import ExportedFile, export
from unweave.studio.guard import FRAME_POLICIES, Guard
from unweave.studio.library import safe_name
from unweave.studio.workspace import Workspace

REQUEST_BYTES = 2 * MEGABYTE
UPLOAD_BYTES = 1000 * MEGABYTE

Call = Callable[..., Any]
Endpoint = Callable[[Request], Awaitable[Response]]

_IN_TURN: dict[str, Call] = {
    "project": labelling_calls.project,
    "page": labelling_calls.open_page,
    "edit": labelling_calls.edit,
    "picture": labelling_calls.picture,
    "source": labelling_calls.source,
    "suggestions": labelling_calls.suggestions,
    "inspect": labelling_calls.inspect,
    "next": labelling_calls.next_to_check,
    "discover": labelling_calls.discover,
}
_AT_ANY_TIME: dict[str, Call] = {
    "table": data_calls.table,
    "place": data_calls.place,
    "export": export,
    "fetch": data_calls.fetch,
    "knowledge": data_calls.knowledge,
    "knowledge/endpoint": data_calls.open_endpoint,
    "knowledge/run": data_calls.run_knowledge,
}
_UPLOADS: dict[str, Call] = {"upload": data_calls.upload, "knowledge/upload": data_calls.upload_knowledge}
_DOCTYPES = {"standard": "<!DOCTYPE html>", "quirks": ""}


def create_app(space: Workspace, token: str, port: int) -> ASGIApp:
    endpoints = {name: _calling(space, call, name in _IN_TURN) for name, call in (_IN_TURN | _AT_ANY_TIME).items()}
    endpoints |= {name: _uploading(space, call) for name, call in _UPLOADS.items()}
    routes = [
        *(Route(f"/api/{name}", endpoint, methods=["POST"]) for name, endpoint in endpoints.items()),
        *(
            Route(f"/frame/{look}/{mode}", _frame(doctype, policy))
            for look, policy in FRAME_POLICIES.items()
            for mode, doctype in _DOCTYPES.items()
        ),
        Mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True)),
    ]
    handlers = {UnweaveError: _refuse, OSError: _refuse, msgspec.DecodeError: _refuse, 500: _apologize}
    return Guard(Starlette(routes=routes, exception_handlers=handlers), token, port)


def _frame(doctype: str, policy: str) -> Response:
    return HTMLResponse(f"{doctype}<html></html>", headers={"Content-Security-Policy": policy})


def _calling(space: Workspace, call: Call, in_turn: bool) -> Endpoint:
    """The call's annotations are the schema of its request."""
    hints = [hint for hint in get_type_hints(call).items() if hint[0] not in ("space", "return")]
    decode = msgspec.json.Decoder(msgspec.defstruct("Arguments", hints, forbid_unknown_fields=True)).decode

    def answer(body: bytes) -> Response:
        arguments = msgspec.structs.asdict(decode(body))
        with space.turn if in_turn else nullcontext():
            return _response(call(space, **arguments))

    async def endpoint(request: Request) -> Response:
        _check_length(request, REQUEST_BYTES)
        return await run_in_threadpool(answer, await request.body())

    return endpoint


def _uploading(space: Workspace, call: Call) -> Endpoint:
    async def endpoint(request: Request) -> Response:
        _check_length(request, UPLOAD_BYTES)
        name = request.query_params.get("name", "")
        with TemporaryDirectory(prefix=".upload-", dir=space.folder.root) as folder:
            path = Path(folder, safe_name(name.rpartition("/")[2]) or "upload")
            with path.open("wb") as stream:
                async for chunk in request.stream():
                    stream.write(chunk)
            return _response(await run_in_threadpool(partial(call, space, path, name)))

    return endpoint


def _check_length(request: Request, limit: int) -> None:
    stated = request.headers.get("content-length", "")
    if not stated.isdigit() or int(stated) > limit or "transfer-encoding" in request.headers:
        raise InputError(f"The studio takes up to {limit // MEGABYTE:,} MB at once. Use the command line for more.")


def _response(result: Any) -> Response:
    if isinstance(result, ExportedFile):
        return Response(
            result.content, headers={"X-Notice": quote(result.notice)}, media_type="application/octet-stream"
        )
    return Response(msgspec.json.encode(result), media_type="application/json")


def _refuse(_: Request, error: Exception) -> Response:
    return PlainTextResponse(str(error), 400)


def _apologize(_: Request, __: Exception) -> Response:
    return PlainTextResponse("That failed unexpectedly. Your labels are saved, and the terminal has the details.", 500)

"""The tools, served by the official library. While it serves, it turns stray output to standard error."""

import inspect
import os
from collections.abc import Awaitable, Callable
from functools import wraps
from importlib.metadata import version
from threading import Event, Lock
from typing import Any

import anyio.to_thread
from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError, UnexpectedToolError
from mcp.types import ToolAnnotations
from pydantic import ValidationError

from unweave.agents.replies import REPLY_CHARACTERS
from unweave.agents.tools import Tools
from unweave.errors import UnweaveError, in_words
from unweave.limits import cancelled_by, check_learning_time
from unweave.sources.options import SourceOptions
from unweave.sources.public import PRIVATE_ADDRESS
from unweave.sources.refs import spelled
from unweave.values.text import shorten

_INSTRUCTIONS = """\
unweave learns a scraper, called a wrapper, for one kind of page, and then runs it on any number of pages for free.
Do not read every page yourself:
1. Call `learn` with a few `pages` and the `fields` by name. For a list of results, try `discover`.
2. If a field is missing, wrong or in `doubts`, call `view_page`, and `learn` again with `examples` and `into`.
3. Call `extract` for all pages. If it reports broken fields later, call `check` and `repair`.
Paths are under {folder}."""
_ALLOWING = "\nOnly the user can allow that, by starting this server with --allow-host HOST:PORT."
_READ_ONLY = ("view_page", "check")


class _Server(MCPServer):
    async def call_tool(self, name: str, arguments: dict[str, Any], *rest: Any, **named: Any) -> Any:
        """By itself, the library passes over a misspelled argument, and tells of bad ones at any length."""
        for tool in await self.list_tools():
            known = tool.input_schema["properties"]
            if tool.name == name and (unknown := [key for key in arguments if key not in known]):
                raise ToolError(f"{name} has no argument {shorten(unknown[0])}. It takes {', '.join(known)}.")
        try:
            return await super().call_tool(name, arguments, *rest, **named)
        except UnexpectedToolError as error:  # the library logs it, and would tell the agent nothing
            raise UnexpectedToolError(
                f"{name} failed inside unweave: {shorten(ascii(error.__cause__), 500)}"
            ) from error
        except ToolError as error:
            if not isinstance(error.__cause__, ValidationError):
                raise
            faults = (f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}." for fault in error.__cause__.errors())
            raise _error("\n".join([f"The arguments do not fit the schema of {name}.", *faults])) from None


def _error(message: str) -> ToolError:
    message = shorten(spelled(message), REPLY_CHARACTERS // 4)
    return ToolError(message + _ALLOWING * (f": {PRIVATE_ADDRESS}. " in message))


def server_for(options: SourceOptions) -> MCPServer:
    """It serves the working folder."""
    instructions = _INSTRUCTIONS.format(folder=os.getcwd())
    server = _Server("unweave", instructions=instructions, version=version("unweave"), log_level="WARNING")
    tools, turn = Tools(options), Lock()
    for tool in (tools.view_page, tools.discover, tools.learn, tools.extract, tools.check, tools.repair):
        hints = ToolAnnotations(read_only_hint=tool.__name__ in _READ_ONLY)
        description = inspect.getdoc(tool)
        server.add_tool(_served(tool, turn), description=description, annotations=hints, structured_output=False)
    return server


def _served(tool: Callable[..., str], turn: Lock) -> Callable[..., Awaitable[str]]:
    """Calls take turns, so that two never choose one file. One that the client cancels is stopped."""

    @wraps(tool)
    async def call(**arguments: Any) -> str:
        cancelled = Event()

        def work() -> str:
            with turn, cancelled_by(cancelled):
                check_learning_time()
                return tool(**arguments)

        try:
            return await anyio.to_thread.run_sync(work, abandon_on_cancel=True)
        except (UnweaveError, OSError) as error:
            raise _error(in_words(error)) from None
        finally:
            cancelled.set()

    return call

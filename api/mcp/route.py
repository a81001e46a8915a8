"""Serves the MCP tools at `/mcp`."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from typing import TYPE_CHECKING, Any

from anyio import to_thread
from litestar import asgi
from litestar.types import Receive, Scope, Send

from whythread.api.http.access import caller_of, core_of
from whythread.api.mcp.reach import Reach
from whythread.threads import limits

if TYPE_CHECKING:
    from mcp.server.mcpserver import Context, MCPServer


class Mcp:
    """The SDK takes over a second and 60 MB to load, so it starts with the first request for it."""

    def __init__(self) -> None:
        self._manager: asyncio.Future[Any] | None = None
        self._running: asyncio.Task[None] | None = None

    @contextlib.asynccontextmanager
    async def lifespan(self, _: object) -> AsyncIterator[None]:
        try:
            yield
        finally:
            if self._running:
                self._running.cancel()
                await asyncio.gather(self._running, return_exceptions=True)

    async def handle(self, scope: Scope, receive: Receive, send: Send) -> None:
        if self._manager is None:
            self._manager = asyncio.get_running_loop().create_future()
            self._running = asyncio.create_task(self._run(self._manager))
        await (await asyncio.shield(self._manager)).handle_request(scope, receive, send)

    async def _run(self, manager: asyncio.Future[Any]) -> None:
        try:
            server = await to_thread.run_sync(_build)
        except ImportError as error:
            manager.set_exception(error)
            return
        async with server.session_manager.run():
            manager.set_result(server.session_manager)
            await asyncio.Event().wait()


@asgi("/mcp", copy_scope=True, needs="a key")
async def mcp_route(scope: Scope, receive: Receive, send: Send) -> None:
    await scope["litestar_app"].state.mcp.handle(scope, receive, send)


def _build() -> "MCPServer[Any]":
    from mcp.server.transport_security import TransportSecuritySettings

    from whythread.api.mcp.server import build

    server = build(_reach_of)
    # The app's own guard has checked Host and Origin by the time that a request gets here.
    unchecked = TransportSecuritySettings(enable_dns_rebinding_protection=False)
    server.streamable_http_app(
        stateless_http=True, json_response=True, transport_security=unchecked, max_request_body_size=limits.BODY_BYTES
    )
    return server


def _reach_of(context: "Context[Any, Any]") -> Reach:
    request = context.request_context.request
    assert request is not None
    return Reach(core_of(request.scope), caller_of(request.scope), "api", request.query_params.get("space"))

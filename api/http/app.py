"""Wires the service together."""

import contextlib
from collections.abc import AsyncIterator
from importlib.metadata import version
from typing import Any

from anyio import to_thread
from litestar import Litestar, Request, Response, get
from litestar.datastructures import State
from litestar.openapi import OpenAPIConfig
from litestar.openapi.plugins import JsonRenderPlugin

from whythread.api.http import problems, routes, routing
from whythread.api.http.guards import refuse_foreigners
from whythread.api.mcp.route import Mcp, mcp_route
from whythread.api.web import event_forms, pages, thread_forms
from whythread.api.web.routing import error_page, web_router
from whythread.threads import limits, views
from whythread.threads.scope import Core
from whythread.threads.worker import Worker


def create_app(core: Core) -> Litestar:
    worker, mcp = Worker(core), Mcp()

    @contextlib.asynccontextmanager
    async def working(_: Litestar) -> AsyncIterator[None]:
        await to_thread.run_sync(worker.start)
        try:
            yield
        finally:
            await to_thread.run_sync(worker.stop)

    return Litestar(
        [
            health,
            list_spaces,
            openapi_document,
            mcp_route,
            routing.spaces_router(routes),
            web_router(pages, event_forms, thread_forms),
        ],
        state=State({"core": core, "worker": worker, "mcp": mcp}, deep_copy=False),
        guards=[refuse_foreigners],
        lifespan=[working, mcp.lifespan],
        exception_handlers={Exception: _refuse},
        request_max_body_size=limits.BODY_BYTES,
        logging_config=None,
        openapi_config=OpenAPIConfig(
            "whythread",
            version("whythread"),
            use_handler_docstrings=True,
            operation_id_creator=lambda handler, *_: handler.handler_name,
            render_plugins=[JsonRenderPlugin()],
        ),
    )


def _refuse(request: Request[Any, Any, Any], error: Exception) -> Response[Any]:
    is_for_a_program = request.scope["path"].startswith(("/v1", "/mcp", "/health", "/openapi", "/schema"))
    return problems.respond(request, error) if is_for_a_program else error_page(request, error)


@get("/health", sync_to_thread=True)
def health(state: State) -> views.Health:
    """200 once the service is ready. `problems` says what it cannot do for now, and why."""
    worker: Worker = state.worker
    return worker.health()


@get("/v1/spaces", sync_to_thread=True)
def list_spaces(state: State) -> views.Page[str]:
    """The names of the spaces."""
    core: Core = state.core
    return views.Page(items=core.spaces(), next=None)


@get("/openapi.json", include_in_schema=False, sync_to_thread=True)
def openapi_document(request: Request[Any, Any, Any]) -> dict[str, Any]:
    return request.app.openapi_schema.to_schema()

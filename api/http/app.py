"""Wires the service together."""

import contextlib
from collections.abc import AsyncIterator
from importlib.metadata import version
from typing import Any

from anyio import to_thread
from litestar import Litestar, Request, Response
from litestar.datastructures import State
from litestar.openapi import OpenAPIConfig
from litestar.openapi.plugins import JsonRenderPlugin
from litestar.openapi.spec import Components, SecurityScheme

from whythread.api.http import problems, routes, routing, store_routes
from whythread.api.http.access import FOR_PROGRAMS, Gate
from whythread.api.http.metrics import Metrics
from whythread.api.mcp.route import Mcp, mcp_route
from whythread.api.web import event_forms, import_form, pages, review_forms, signing_in, thread_forms
from whythread.api.web.routing import error_page, web_router
from whythread.threads import limits
from whythread.threads.scope import Core
from whythread.threads.worker import Worker


def create_app(core: Core, gate: Gate) -> Litestar:
    worker, mcp, metrics = Worker(core), Mcp(), Metrics(core)

    @contextlib.asynccontextmanager
    async def working(_: Litestar) -> AsyncIterator[None]:
        await to_thread.run_sync(worker.start)
        try:
            yield
        finally:
            await to_thread.run_sync(worker.stop)

    return Litestar(
        [
            mcp_route,
            routing.store_router(store_routes),
            routing.spaces_router(routes),
            web_router(pages, event_forms, thread_forms, import_form, review_forms, signing_in),
        ],
        state=State({"core": core, "worker": worker, "mcp": mcp, "metrics": metrics}, deep_copy=False),
        guards=[gate.admit],
        middleware=[metrics.middleware],
        lifespan=[working, mcp.lifespan],
        exception_handlers={Exception: _refuse},
        request_max_body_size=limits.BODY_BYTES,
        logging_config=None,
        openapi_config=OpenAPIConfig(
            "whythread",
            version("whythread"),
            use_handler_docstrings=True,
            operation_id_creator=lambda handler, *_: handler.handler_name,
            components=Components(security_schemes={"key": SecurityScheme(type="http", scheme="bearer")}),
            security=[{"key": []}, {}],
            render_plugins=[JsonRenderPlugin()],
        ),
    )


def _refuse(request: Request[Any, Any, Any], error: Exception) -> Response[Any]:
    is_for_a_program = request.scope["path"].startswith(FOR_PROGRAMS)
    return problems.respond(request, error) if is_for_a_program else error_page(request, error)

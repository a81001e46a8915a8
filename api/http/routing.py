"""What every route of a space shares: its scope, paging, and its documented refusals."""

from collections.abc import Callable, Sequence
from types import ModuleType
from typing import Annotated, Any, Literal

from litestar import Request, Router
from litestar.di import Provide
from litestar.handlers import HTTPRouteHandler
from litestar.openapi import ResponseSpec
from litestar.params import FromPath, FromQuery, QueryParameter
from litestar.types import Guard

from whythread.api.http.access import Needs, scope_for
from whythread.api.http.guards import refuse_unknown_parameters
from whythread.api.http.problems import MEDIA_TYPE, Problem
from whythread.threads import limits, requests
from whythread.threads.scope import Scope

_REFUSALS = {
    400: "Bad input",
    401: "No good key",
    403: "Not allowed",
    404: "Not found",
    409: "It has moved on",
    413: "Too large",
    429: "Too much for now",
    503: "Not now",
}


def route(
    method: Literal["GET", "POST", "PATCH"], path: str, needs: Needs, *, status: int = 200, guards: Sequence[Guard] = ()
) -> Callable[[Callable[..., Any]], HTTPRouteHandler]:
    responses = {
        code: ResponseSpec(Problem, description=meaning, media_type=MEDIA_TYPE, generate_examples=False)
        for code, meaning in _REFUSALS.items()
    }
    return HTTPRouteHandler(
        path,
        http_method=method,
        status_code=status,
        sync_to_thread=True,
        responses=responses,
        guards=guards,
        needs=needs,
    )


def handlers_in(*modules: ModuleType) -> list[HTTPRouteHandler]:
    return [value for module in modules for value in vars(module).values() if isinstance(value, HTTPRouteHandler)]


def store_router(*modules: ModuleType) -> Router:
    return Router("/", route_handlers=handlers_in(*modules))


def spaces_router(*modules: ModuleType) -> Router:
    return Router(
        "/v1/spaces/{space:str}",
        route_handlers=handlers_in(*modules),
        dependencies={
            # Elsewhere it is called `scope`, which Litestar reserves.
            "memory": Provide(_memory, sync_to_thread=False),
            "paging": Provide(_paging, sync_to_thread=False),
        },
        guards=[refuse_unknown_parameters],
    )


def _memory(request: Request[Any, Any, Any], space: FromPath[str]) -> Scope:
    return scope_for(request.scope, space, source="http")


def _paging(
    limit: Annotated[int, QueryParameter(ge=1, le=limits.PAGE)] = 50, cursor: FromQuery[str | None] = None
) -> requests.Paging:
    return requests.parse(requests.Paging, {"limit": limit, "cursor": cursor})

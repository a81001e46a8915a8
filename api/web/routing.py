"""What every page and form shares: its scope, and the check against cross-site posts."""

import secrets
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from litestar import Response, Router
from litestar.datastructures import FormMultiDict
from litestar.di import Provide
from litestar.exceptions import PermissionDeniedException
from litestar.handlers import HTTPRouteHandler
from litestar.params import FromPath
from litestar.static_files import create_static_files_router

from whythread.api.http import access
from whythread.api.http.problems import headers_for, problem_of
from whythread.api.http.routing import handlers_in
from whythread.api.web.rendering import FORM_COOKIE, WebRequest, page
from whythread.threads.errors import Unidentified
from whythread.threads.rights import ROLES
from whythread.threads.scope import Scope

# Through a file, since an editable install is a tree of links, which the router does not follow.
_STATIC = (Path(__file__).with_name("static") / "style.css").resolve().parent

Handler = Callable[[Callable[..., Any]], HTTPRouteHandler]


def shows(path: str, needs: access.Needs = "read") -> Handler:
    return HTTPRouteHandler(path, http_method="GET", sync_to_thread=True, needs=needs)


def accepts(path: str, needs: access.Needs) -> Handler:
    """The handler must take `form`, which checks the token."""
    return HTTPRouteHandler(path, http_method="POST", status_code=200, sync_to_thread=True, needs=needs)


def web_router(*modules: ModuleType) -> Router:
    static = create_static_files_router("/static", [_STATIC], opt={"needs": "nothing"})
    return Router(
        "/",
        route_handlers=[*handlers_in(*modules), static],
        dependencies={"memory": Provide(_memory, sync_to_thread=False), "form": Provide(_form)},
        include_in_schema=False,
    )


def space_page(
    request: WebRequest, memory: Scope, template: str, *, status: int = 200, **context: Any
) -> Response[str]:
    caller = access.caller_of(request.scope)
    spaces = sorted({*access.visible_spaces(request.scope), *caller.named_spaces, memory.space})
    may = {role: caller.may(role, memory.space) for role in ROLES}
    return page(request, template, status=status, space=memory.space, spaces=spaces, may=may, **context)


def error_page(request: WebRequest, error: Exception) -> Response[str]:
    problem = problem_of(error)
    if isinstance(error, Unidentified):
        wanted = request.scope["raw_path"].decode(errors="replace") + f"?{request.url.query}".rstrip("?")
        return page(request, "sign_in.html", status=401, space=None, next=wanted if request.method == "GET" else "/")
    return page(
        request,
        "error.html",
        status=problem.status,
        headers=headers_for(error),
        problem=problem,
        space=None,
        back=request.scope.get("path_params", {}).get("space"),
    )


def _memory(request: WebRequest, space: FromPath[str]) -> Scope:
    return access.scope_for(request.scope, space, source="web")


async def _form(request: WebRequest) -> FormMultiDict:
    """Another site can make a browser post here, but cannot read our cookie to put it in the form."""
    form, expected = await request.form(), request.cookies.get(FORM_COOKIE, "")
    if not expected or not secrets.compare_digest(str(form.get("token", "")).encode(), expected.encode()):
        raise PermissionDeniedException("this form was not sent from one of our pages; go back, reload, and try again")
    return form

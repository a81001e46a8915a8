"""Refuses requests that a foreign page or name sends, and query parameters that a route does not know."""

from typing import Any
from urllib.parse import urlsplit

from litestar.connection import ASGIConnection
from litestar.exceptions import PermissionDeniedException
from litestar.handlers import BaseRouteHandler

from whythread.threads.errors import InvalidInput

LOOPBACK = {"localhost", "127.0.0.1", "::1"}

Connection = ASGIConnection[Any, Any, Any, Any]


def refuse_foreign_host(connection: Connection) -> None:
    """A page in the user's browser can reach loopback by pointing its own name there."""
    if _parts(f"//{connection.headers.get('host', '')}")[0] not in LOOPBACK:
        raise PermissionDeniedException("the Host header names another host; use localhost or 127.0.0.1, or make a key")


def refuse_foreign_origin(connection: Connection) -> None:
    host, origin = connection.headers.get("host", ""), connection.headers.get("origin")
    if origin is not None and _parts(origin)[1] != host.lower():
        raise PermissionDeniedException("the Origin header names another site")
    is_foreign = connection.headers.get("sec-fetch-site") in ("cross-site", "same-site")
    if is_foreign and connection.scope.get("method") != "GET":
        raise PermissionDeniedException("the request comes from another site")


async def refuse_unknown_parameters(connection: Connection, handler: BaseRouteHandler) -> None:
    arguments = set(handler.parsed_fn_signature.parameters)
    known = arguments - {"data", "request", "state", *handler.resolve_dependencies(), *connection.path_params}
    known |= {"limit", "cursor"} if "paging" in arguments else set()
    # Every write may be asked to wait, though most are done by the time that they reply.
    known |= {"wait"} if connection.scope.get("method") != "GET" else set()
    if unknown := sorted(set(connection.query_params) - known):
        raise InvalidInput(
            f"unknown query parameter {unknown[0]!r}; this route takes {', '.join(sorted(known)) or 'none'}"
        )


def _parts(address: str) -> tuple[str | None, str | None]:
    """The host's name, and its name with its port."""
    try:
        parts = urlsplit(address)
    except ValueError:
        return None, None
    return (None, None) if "@" in parts.netloc else (parts.hostname, parts.netloc.lower())

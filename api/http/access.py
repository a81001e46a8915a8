"""Who is calling, and which spaces they reach. Every handler says in its `needs` what it takes to be let in."""

import secrets
from collections.abc import Mapping, Sequence
from typing import Any, Literal

from litestar.handlers import BaseRouteHandler

from whythread.api.http.guards import Connection, refuse_foreign_host, refuse_foreign_origin
from whythread.api.http.pacing import Pacer
from whythread.api.locating import local_user
from whythread.threads import keys
from whythread.threads.errors import Unidentified
from whythread.threads.requests import space_name
from whythread.threads.rights import OWNER, Caller
from whythread.threads.scope import Core, Scope
from whythread.threads.views import KeyRole

# A role is one in the space that the path names.
Needs = KeyRole | Literal["nothing", "a key"]
Request = Mapping[str, Any]

VISIT_COOKIE = "whythread_visit"
FOR_PROGRAMS = ("/v1", "/mcp", "/health", "/metrics", "/openapi", "/schema")


class Gate:
    """Open to all only on loopback, and until the first key is made."""

    def __init__(self, core: Core, *, on_loopback: bool) -> None:
        self._core, self._on_loopback = core, on_loopback
        self._pacer = Pacer()
        # The owner's commands and hooks read this from the data folder. It lasts as long as the process.
        self.owner_key = keys.new_secret()

    def admit(self, connection: Connection, handler: BaseRouteHandler) -> None:
        refuse_foreign_origin(connection)
        needs: Needs = handler.opt.get("needs", "a key")
        try:
            caller = connection.state.caller = self._identify(connection)
        except Unidentified:
            if needs == "nothing":
                return
            raise
        if caller.key:
            self._pacer.count(caller.key)
        if (space := connection.path_params.get("space")) is not None:
            caller.require(handler.opt.get("needs", "admin"), space_name(space))

    def _identify(self, connection: Connection) -> Caller:
        scheme, _, secret = connection.headers.get("authorization", "").partition(" ")
        secret = secret.strip() if scheme.lower() == "bearer" else ""
        if secrets.compare_digest(secret.encode(), self.owner_key.encode()):
            return OWNER
        if self._on_loopback and not keys.are_needed(self._core):
            refuse_foreign_host(connection)
            return OWNER
        if secret:
            return keys.holder_of(self._core, secret)
        # A cookie opens only pages, whose forms carry a token against other sites.
        if (token := connection.cookies.get(VISIT_COOKIE)) and not connection.scope["path"].startswith(FOR_PROGRAMS):
            return keys.visitor(self._core, token)
        raise Unidentified("a key is needed, as `Authorization: Bearer KEY`; `whythread keys create` makes one")


def caller_of(request: Request) -> Caller:
    """One who was not identified has no role anywhere."""
    caller: Caller = request["state"].get("caller") or Caller({})
    return caller


def scope_for(request: Request, space: str, *, source: str) -> Scope:
    caller = caller_of(request)
    caller.require("read", space_name(space))
    who = caller.name or (local_user() if source == "web" else "api")
    return core_of(request).scope(space, who=who, source=source, key=caller.key)


def scopes_for(request: Request, spaces: Sequence[str] | None, *, source: str) -> list[Scope]:
    """To read; by default, every space that the caller can see."""
    return [scope_for(request, space, source=source) for space in dict.fromkeys(spaces or visible_spaces(request))]


def visible_spaces(request: Request) -> list[str]:
    return caller_of(request).among(core_of(request).spaces())


def core_of(request: Request) -> Core:
    core: Core = request["litestar_app"].state.core
    return core

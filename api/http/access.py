"""From a request to the spaces that it reaches."""

from collections.abc import Mapping
from typing import Any

from whythread.api.locating import local_user
from whythread.threads.scope import Core, Scope


def scope_for(request: Mapping[str, Any], space: str, *, source: str) -> Scope:
    core: Core = request["litestar_app"].state.core
    return core.scope(space, who=local_user() if source == "web" else "api", source=source)


def visible_spaces(request: Mapping[str, Any]) -> list[str]:
    core: Core = request["litestar_app"].state.core
    return core.spaces()

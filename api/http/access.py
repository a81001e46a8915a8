"""Who is calling, and the scope that they get."""

from collections.abc import Mapping
from typing import Any

from whythread.threads.scope import Core, Scope


def scope_for(request: Mapping[str, Any], space: str, role: str, *, source: str) -> Scope:
    core: Core = request["litestar_app"].state.core
    return core.scope(space, who="api", source=source)


def visible_spaces(request: Mapping[str, Any]) -> list[str]:
    core: Core = request["litestar_app"].state.core
    return core.spaces()

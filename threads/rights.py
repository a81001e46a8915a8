"""Who may do what: a caller has a role in each of its spaces, and each role includes those before it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import get_args

from whythread.threads.errors import Denied, NotFound
from whythread.threads.views import KeyRole

ROLES: tuple[KeyRole, ...] = get_args(KeyRole)
EVERY_SPACE = "*"


@dataclass(frozen=True)
class Caller:
    """The holder of a key, or with none the store's owner."""

    roles: Mapping[str, KeyRole]
    key: str | None = None
    name: str | None = None

    @property
    def named_spaces(self) -> list[str]:
        return sorted(self.roles.keys() - {EVERY_SPACE})

    def role_in(self, space: str) -> KeyRole | None:
        return self.roles.get(space) or self.roles.get(EVERY_SPACE)

    def may(self, needed: KeyRole, space: str) -> bool:
        role = self.role_in(space)
        return role is not None and ROLES.index(role) >= ROLES.index(needed)

    def require(self, needed: KeyRole, space: str) -> None:
        """A space that the caller may not see is refused in the same words whether or not it exists."""
        role = self.role_in(space)
        if role is None:
            raise NotFound(f"there is no space {space!r}")
        if not self.may(needed, space):
            raise Denied(f"this needs the role {needed} in the space {space!r}, and the key has {role}")

    def among(self, spaces: Iterable[str]) -> list[str]:
        return [space for space in spaces if self.role_in(space)]


OWNER = Caller({EVERY_SPACE: "admin"})

"""The spaces that a connected assistant reaches."""

from dataclasses import dataclass

from whythread.threads.errors import InvalidInput
from whythread.threads.requests import space_name
from whythread.threads.rights import Caller
from whythread.threads.scope import Core, Scope
from whythread.threads.views import KeyRole


@dataclass(frozen=True)
class Reach:
    """`usual` is the space that the connection was set up for, and `who` stands in for a key's name."""

    core: Core
    caller: Caller
    who: str
    usual: str | None

    def scope(self, space: str | None, needs: KeyRole) -> Scope:
        name = space_name(space or self.usual or self._only_choice(needs))
        self.caller.require(needs, name)
        return self.core.scope(name, who=self.caller.name or self.who, source="mcp", key=self.caller.key)

    def to_recall(self, space: str | None) -> list[Scope]:
        """Unless one is named, a key recalls from all the spaces that it names."""
        names = (
            [space] if space else dict.fromkeys(filter(None, [self.usual, *self.caller.named_spaces])) or ["default"]
        )
        return [self.scope(name, "read") for name in names]

    def _only_choice(self, needs: KeyRole) -> str:
        named = self.caller.named_spaces
        fitting = [space for space in named if self.caller.may(needs, space)] or named
        if len(fitting) > 1 and "default" not in fitting:
            raise InvalidInput(f"space: say which one: {', '.join(fitting)}")
        return fitting[0] if len(fitting) == 1 else "default"

"""What goes into a detector, and what comes out."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["decision", "rejection", "attempt", "outcome", "note"]
Role = Literal["user", "assistant", "tool"]


@dataclass(frozen=True)
class Turn:
    speaker: str
    role: Role
    text: str


@dataclass(frozen=True)
class Quote:
    turn: int
    text: str


@dataclass(frozen=True)
class Option:
    name: str
    reason: str | None = None
    aliases: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Gist:
    """What an event says, which is all that the linking models see of it."""

    kind: Kind
    statement: str
    subject: str | None = None
    choice: str | None = None
    rationale: str | None = None
    rejected: tuple[Option, ...] = ()
    revisit_if: str | None = None
    aliases: tuple[str, ...] = ()
    quotes: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        """Everything once: the quotes, then each field that they do not already contain."""
        options = (part for option in self.rejected for part in (option.name, option.reason, *option.aliases))
        parts = [self.subject, *self.quotes, self.statement, self.choice, self.rationale, *options, *self.aliases]
        told = ""
        for part in parts:
            if part and part.casefold() not in told.casefold():
                told += part + (" " if part[-1] in ".!?" else ". ")
        return told.strip()


@dataclass(frozen=True, kw_only=True)
class Finding:
    """Something found in a conversation. The first quote is from the turn that settles it."""

    gist: Gist
    quotes: tuple[Quote, ...]
    confidence: float = 1.0
    # The chance, from its wording alone, that it takes the place of an earlier decision.
    replaces: float = 0.0
    retold: bool = False
    failed: bool | None = None
    # The words that may say when it happened: what settles it, less its reasons and conditions.
    dated_by: str = ""

    @property
    def turn(self) -> int:
        return self.quotes[0].turn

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
    def parts(self) -> list[str]:
        """Everything once: each quote, and last the fields that they do not already contain."""
        options = (field for option in self.rejected for field in (option.name, option.reason, *option.aliases))
        quoted, rest = "\n".join(self.quotes), ""
        for field in (self.subject, self.statement, self.choice, self.rationale, *options, *self.aliases):
            if field and field.casefold() not in f"{quoted}\n{rest}".casefold():
                rest += field + (" " if field[-1] in ".!?" else ". ")
        return list(filter(None, dict.fromkeys([*self.quotes, rest.strip()])))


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

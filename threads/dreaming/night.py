"""What one dream works from, and how a finder words a suggestion."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any

from whythread.detectors.prose import SEGMENT_CHARS, shorten
from whythread.storage.records import DreamRecord, EventRecord, Grounds, MessageRecord, SuggestionRecord
from whythread.threads import standing
from whythread.threads.digests import digest
from whythread.threads.ledger import Ledger, in_time
from whythread.threads.scope import Scope
from whythread.threads.views import SuggestionKind

_QUOTES = 6


@dataclass(frozen=True)
class Night:
    """A snapshot of a space. `last` is the last dream that ran to its end: only what came since is looked into."""

    scope: Scope
    ledger: Ledger
    now: datetime
    last: DreamRecord | None
    last_message: int

    @property
    def seen_up_to(self) -> int:
        return self.last.last_message if self.last else 0

    @property
    def has_new_messages(self) -> bool:
        return self.last_message > self.seen_up_to

    @cached_property
    def new_events(self) -> list[EventRecord]:
        since = self.last.revision if self.last else 0
        return sorted((e for e in self.ledger.events.values() if e.revision > since and not e.retracted), key=in_time)

    @cached_property
    def conversations(self) -> int:
        with self.scope.reading() as transaction:
            return transaction.messages.count_conversations()

    def stands(self, event: EventRecord) -> bool:
        return event.kind in standing.SETTLING and event.confirmed and not standing.successors(self.ledger, event)

    def title(self, event: EventRecord) -> str:
        return quoted(self.ledger.threads[event.thread].title)

    def suggest(
        self,
        kind: SuggestionKind,
        about: object,
        text: str,
        action: dict[str, Any],
        weight: float,
        *,
        events: Sequence[EventRecord] = (),
        said: Sequence[Grounds] = (),
        quoting: Sequence[Grounds] = (),
        **more: Any,
    ) -> SuggestionRecord:
        """`about` is its identity. `events` are those that it rests on, and `said` its other evidence, of which
        a few quotes are kept. Those that its text is `quoting` always are, so that forgetting one finds the text."""
        evidence = list(dict.fromkeys([*map(grounds_of, events), *said]))
        first_in_each = list({cited.conversation or cited.event: cited for cited in reversed(evidence)}.values())[::-1]
        sample = (evidence if len(evidence) <= _QUOTES else first_in_each)[-_QUOTES:]
        return SuggestionRecord(
            id=digest(about)[:12],
            kind=kind,
            text=text,
            weight=round(weight, 2),
            evidence=(*(cited for cited in quoting if cited not in sample), *sample),
            conversations=tuple(dict.fromkeys(cited.conversation for cited in evidence if cited.conversation)),
            out_of=self.conversations,
            action=action,
            rests_on={event.id: state_of(self.ledger, event) for event in events},
            **more,
        )


def state_of(ledger: Ledger, event: EventRecord) -> str:
    told = (event.thread, event.statement, event.choice, event.rationale, event.rejected, event.revisit_if)
    return digest(told, event.happened_at, standing.status_of(ledger, event))


def grounds_of(event: EventRecord) -> Grounds:
    if event.evidence:
        return Grounds(**vars(event.evidence[0]), event=event.id)
    return Grounds(quote=event.statement[:SEGMENT_CHARS], speaker=event.author, event=event.id)


def said_in(message: MessageRecord, quote: str | None = None) -> Grounds:
    words = (quote or message.text).strip()[:SEGMENT_CHARS]
    return Grounds(quote=words, speaker=message.speaker, conversation=message.conversation, message=message.id)


def note(statement: str, *, topic: str | None = None, on: EventRecord | None = None) -> dict[str, Any]:
    """The action that adds a note: to an event's thread, or to the thread with a title."""
    return {"do": "note", "statement": statement, "topic": topic, "on": on and on.id}


def conversations_in(said: Iterable[Grounds]) -> int:
    return len({cited.conversation for cited in said})


def quoted(text: str, limit: int = 110) -> str:
    return f"“{shorten(text, limit)}”"

"""The prompt that reads a stretch of conversation, its reply, and the checks that a finding must pass."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from whythread.detectors import dates
from whythread.detectors.claude.api import Prompt
from whythread.detectors.findings import Finding, Gist, Kind, Option, Quote, Turn
from whythread.detectors.prose import own_words, shorten
from whythread.detectors.secrets import mask

_REPLY_TOKENS = 16_000
_TOOL_CHARS, _CONTEXT_CHARS, _FIELD_CHARS, _NAME_CHARS, _OTHER_NAMES = 300, 1500, 600, 120, 6


class Cited(BaseModel):
    message: int
    text: str


class Lost(BaseModel):
    option: str
    reason: str | None = None
    other_names: list[str] = []


class Reported(BaseModel):
    id: str = ""
    kind: Kind
    quotes: list[Cited] = []
    statement: str = ""
    choice: str | None = None
    rationale: str | None = None
    rejected: list[Lost] = []
    revisit_if: str | None = None
    failed: bool | None = None
    other_names: list[str] = []
    topic: str | None = None
    thread: str | None = None
    retells: str | None = None
    supersedes: list[str] = []
    depends_on: list[str] = []
    outcome_of: list[str] = []

    @property
    def references(self) -> list[str]:
        return [*([self.retells] if self.retells else []), *self.supersedes, *self.depends_on, *self.outcome_of]


class Reply(BaseModel):
    events: list[Reported]


@dataclass(frozen=True)
class Shown:
    """A thread on record as the model sees it: a title, and a line for each event."""

    title: str
    events: Sequence[str]


@dataclass(frozen=True)
class Checked:
    finding: Finding
    reported: Reported


def prompt(turns: Sequence[Turn], first_new: int, day: str, threads: Sequence[Shown]) -> Prompt[Reply]:
    """Everything goes by small numbers: messages from 1, threads from T1, and events from E1 across the threads."""
    numbers = iter(range(1, 1 + sum(len(thread.events) for thread in threads)))
    lines = [_line(place, turn, is_new=place >= first_new) for place, turn in enumerate(turns)]
    data: dict[str, Any] = {
        "threads": [
            {"id": f"T{place}", "title": thread.title, "events": {f"E{next(numbers)}": line for line in thread.events}}
            for place, thread in enumerate(threads, 1)
        ],
        "date": day,
        "earlier_messages": [line for line in lines[:first_new] if line[2]],
        "new_messages": [line for line in lines[first_new:] if line[2]],
    }
    return Prompt("reading", data, Reply, _REPLY_TOKENS)


def check(reply: Reply, turns: Sequence[Turn], first_new: int, *, threads: int, events: int) -> list[Checked]:
    """The findings whose quotes are all in their messages and whose references all exist. The others are dropped."""
    known_threads = {None, *(f"T{number}" for number in range(1, threads + 1))}
    known = {f"E{number}" for number in range(1, events + 1)}
    kept = []
    for reported in reply.events:
        quotes = [_located(cited, turns) for cited in reported.quotes]
        if (
            not quotes
            or None in quotes
            or reported.thread not in known_threads
            or not known >= set(reported.references)
        ):
            continue
        found = tuple(dict.fromkeys(quote for quote in quotes if quote))
        if _may_settle(reported, found[0], turns, first_new) and (reported.retells or reported.statement.strip()):
            kept.append(Checked(_finding(reported, found), reported))
            known |= {reported.id} if reported.id.startswith("N") else set()
    return kept


def misquoted(reply: Reply, turns: Sequence[Turn]) -> set[int]:
    """The turns said to settle an event that is dropped only because a later quote of it is not in its message."""
    located = ([_located(cited, turns) for cited in reported.quotes] for reported in reply.events)
    return {quotes[0].turn for quotes in located if quotes and quotes[0] and not all(quotes)}


def locate(quote: str, text: str) -> str | None:
    """The quote as the text has it. A model may change the spacing, the case or the shape of an apostrophe."""
    if not quote.strip():
        return None
    if quote.strip() in text:
        return quote.strip()
    words = (re.sub("['’‘ʼ]", "['’‘ʼ]", re.escape(word)) for word in quote.split())
    found = re.search(r"\s+".join(words), text, re.IGNORECASE)
    return found[0] if found else None


def _line(place: int, turn: Turn, *, is_new: bool) -> tuple[int, str, str]:
    speaker = turn.speaker if turn.role == "user" else f"({turn.role})"
    if turn.role == "tool" or (not is_new and len(turn.text) > _CONTEXT_CHARS):
        return place + 1, speaker, turn.text[:_TOOL_CHARS] if turn.role == "tool" else turn.text[-_CONTEXT_CHARS:]
    return place + 1, speaker, turn.text


def _located(cited: Cited, turns: Sequence[Turn]) -> Quote | None:
    text = locate(cited.text, turns[cited.message - 1].text) if 1 <= cited.message <= len(turns) else None
    return Quote(cited.message - 1, text) if text else None


def _may_settle(reported: Reported, quote: Quote, turns: Sequence[Turn], first_new: int) -> bool:
    """It must be in a new message and in the speaker's own words, and only a person decides."""
    turn = turns[quote.turn]
    roles = ("user",) if reported.kind in ("decision", "rejection") else ("user", "assistant")
    is_own = any(quote.text in turn.text[start:end] for start, end in own_words(turn.text))
    return quote.turn >= first_new and turn.role in roles and is_own


def _finding(reported: Reported, quotes: tuple[Quote, ...]) -> Finding:
    options = (
        Option(name, _tidy(lost.reason), _names(lost.other_names))
        for lost in reported.rejected
        if (name := _tidy(lost.option, _NAME_CHARS))
    )
    gist = Gist(
        kind=reported.kind,
        statement=_tidy(reported.statement) or quotes[0].text,
        subject=_tidy(reported.topic, _NAME_CHARS),
        choice=_tidy(reported.choice, _NAME_CHARS),
        rationale=_tidy(reported.rationale),
        rejected=tuple(options),
        revisit_if=_tidy(reported.revisit_if),
        aliases=_names(reported.other_names),
        quotes=tuple(quote.text for quote in (*quotes[1:], quotes[0])),
    )
    return Finding(
        gist=gist,
        quotes=quotes,
        replaces=float(bool(reported.supersedes)),
        retold=bool(reported.retells),
        failed=reported.failed if reported.kind in ("attempt", "outcome") else None,
        dated_by=dates.clause_around(quotes[0].text, reported.choice),
    )


def _names(names: Sequence[str]) -> tuple[str, ...]:
    return tuple(tidied for name in names[:_OTHER_NAMES] if (tidied := _tidy(name, _NAME_CHARS)))


def _tidy(text: str | None, limit: int = _FIELD_CHARS) -> str | None:
    return shorten(mask((text or "").replace("\x00", "")), limit) or None

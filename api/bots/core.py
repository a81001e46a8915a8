"""What a bot does, on any platform. Whatever it says is said once, however often a message is delivered."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime
from functools import partial
from itertools import islice
from typing import Protocol

from whythread.detectors.prose import shorten
from whythread.storage.records import EventRecord
from whythread.threads import (
    browse,
    check,
    editing,
    history,
    intake,
    preferences,
    reading,
    recall,
    requests,
    standing,
    views,
)
from whythread.threads.digests import digest
from whythread.threads.errors import Unavailable, WhythreadError
from whythread.threads.forgetting import forget
from whythread.threads.scope import Core, Scope

log = logging.getLogger(__name__)

COMMANDS = {
    "why": "Ask why something was decided",
    "threads": "List the topics and what holds",
    "decide": "Record a decision",
    "undo": "Take back the last decision recorded here",
    "forgetme": "Erase what you have said, and your name",
    "forget": "For an admin: erase another member, by their id",
}
GREETING = (
    "Hello. I store this chat's messages to keep a record of its decisions: what was chosen, why, and what was "
    "turned down. I mark each one with a reaction, and speak up only when something that was ruled out comes up again. "
    "Ask me with /why or /threads, and correct me with /decide or /undo. /forgetme erases you from the record."
)
_THREADS_LISTED, _RECENT_DECISIONS = 15, 50


class Platform(Protocol):
    """`say` takes plain text, which the platform must not read as markup or mentions."""

    def say(self, text: str) -> None: ...

    def react(self, message: str) -> None: ...

    def is_admin(self, member: str) -> bool: ...


@dataclass(frozen=True)
class Member:
    """`id` is the one that their messages have as `person`."""

    id: str
    names: Sequence[str] = ()


@dataclass(frozen=True)
class Room:
    """One chat: its space, its name in our store, and the way to answer in it."""

    scope: Scope
    chat: str
    platform: Platform

    @classmethod
    def of(cls, core: Core, space: str, chat: str, who: str, platform: Platform) -> "Room":
        return cls(core.scope(space, who=who, source="bot"), chat, platform)

    def greet(self) -> None:
        self._once(f"greeted {self.chat}", lambda: self.platform.say(GREETING))

    def store(self, message: requests.ChatMessage) -> set[str]:
        """Quick, and on disk when it returns: only then may the platform be told that we have the message."""
        if self._is_done(f"deleted {self.chat} {message.id}"):
            return set()
        return intake.add(self.scope, [message])[1]

    def respond(self, message: requests.ChatMessage, conversations: set[str]) -> None:
        self.greet()
        try:
            if message.role == "user" and conversations:
                self._warn(message)
            reading.catch_up(self.scope, conversations)
        except Unavailable as error:
            log.warning("the message waits: %s", error)
        for event in self._recorded_here():
            cited = event.evidence[0] if event.evidence else None
            if cited and cited.conversation in conversations and event.confirmed:
                self._once(f"reacted {self.chat} {cited.message}", partial(self.platform.react, cited.message))

    def delete(self, message: str) -> None:
        self._once(f"deleted {self.chat} {message}", lambda: history.remove_message(self.scope, self.chat, message))

    def catch_up(self) -> None:
        reading.catch_up_if_possible(self.scope)

    def command(self, name: str, text: str, id_: str, sender: Member | None) -> None:
        """`id_` tells one use of a command from a second delivery of it."""
        answers: dict[str, Callable[[], str]] = {
            "why": lambda: self._why(text) if text else "Ask a question, such as: /why don't we use MongoDB?",
            "threads": self._threads,
            "decide": lambda: (
                self._decide(text, sender)
                if text
                else "Say what, such as: /decide Postgres, not MongoDB, for the joins"
            ),
            "undo": lambda: self._undo(id_),
            "forgetme": lambda: self._forget(sender, "/forgetme", text),
            "forget": lambda: self._forget_another(sender, text),
        }

        def answer() -> None:
            try:
                self.platform.say(answers.get(name, lambda: GREETING)())
            except WhythreadError as error:
                self.platform.say(f"That did not work: {error}")

        self._once(f"answered {self.chat} {id_}", answer)

    def note_leaving(self, member: Member, day: date) -> None:
        """As the space prefers. A platform may report one leaving in two ways, so it counts once a day."""
        wish = preferences.of(self.scope.ledger()).on_leave
        if wish == "keep" or not self._has_said_anything(member):
            return
        if wish == "forget":
            forget.forget_member(self.scope, member.id, member.names)
            self.platform.say("A member has left. As this chat has chosen, I have erased them from the record.")
        else:
            asking = f"A member has left. An admin can erase them from the record with: /forget {member.id}"
            told = "\n".join([*(_quoted(name) for name in member.names[:1]), asking])
            self._once(f"asked {self.chat} {digest(member.id, day)}", partial(self.platform.say, told))

    def _has_said_anything(self, member: Member) -> bool:
        theirs = forget.forget_member(self.scope, member.id, member.names, preview=True)
        return bool(theirs.messages or theirs.events)

    def _forget(self, member: Member | None, command: str, answer: str) -> str:
        """It says no name and quotes nothing: the chat is the last place for that."""
        if member is None:
            return "I cannot tell who is asking, as when an admin writes in the group's name."
        gone = forget.forget_member(self.scope, member.id, member.names, preview=answer.casefold() != "confirm")
        counts = f"messages: {gone.messages}; decisions made alone: {gone.events}"
        if gone.preview:
            return (
                f"This erases for good ({counts}), masks the name in what others say, and stores nothing more from "
                f"that person. The group's decisions stay. To go ahead, send: {command} confirm"
            )
        return " ".join([f"Erased ({counts}).", *(gone.notes if gone.messages else ())])

    def _forget_another(self, sender: Member | None, text: str) -> str:
        id_, _, answer = text.partition(" ")
        if sender is None or not self.platform.is_admin(sender.id):
            return "Only an admin can erase somebody else. To erase yourself, send /forgetme."
        if not id_.isalnum() or not self._has_said_anything(Member(id_)):
            return "Give the member's id, as in: /forget 12345. I hold no messages under that one."
        return self._forget(Member(id_), f"/forget {id_}", answer.strip())

    def _warn(self, message: requests.ChatMessage) -> None:
        """Before the message is read: a proposal that is taken for a decision would clear its own conflict."""
        for conflict in check.check(self.scope, requests.Proposal(text=message.text)).conflicts[:1]:
            event, today = conflict.event, (message.time or datetime.now(UTC)).date()
            if all(cited.message != message.id for cited in event.evidence):
                told = f"{conflict.option} was ruled out on {_day(event)}" + (
                    f": {conflict.reason}" if conflict.reason else ""
                )
                self._once(
                    f"warned {self.chat} {event.thread} {today}",
                    partial(self.platform.say, _quoted(told, event.statement)),
                )

    def _why(self, question: str) -> str:
        recalled = recall.recall(self.scope, requests.Question(query=question, limit=3))
        if not recalled.answered:
            return "No decision on record answers that."
        first = recalled.events[0]
        successor = recalled.events[1:2] if first.status == "superseded" else []
        return _quoted(*_told(first), *(f"What holds now: {line}" for event in successor for line in _told(event)[:1]))

    def _threads(self) -> str:
        threads = browse.threads(self.scope, requests.ThreadFilter(limit=_THREADS_LISTED)).items
        lines = [f"{thread.title}: {thread.holds[-1] if thread.holds else 'nothing is decided'}" for thread in threads]
        return _quoted(*lines) or "No decisions are on record yet."

    def _decide(self, statement: str, sender: Member | None) -> str:
        if sender and forget.is_forgotten(self.scope, self.scope.who, sender.id):
            return "You have been erased from this record, so I store nothing from you. Another member can record it."
        new = requests.parse(requests.NewEvent, {"statement": statement, "author": self.scope.who, "infer": True})
        event = editing.record(self.scope, new)
        self._once(f"decided {self.chat} {event.id}", lambda: None)
        return f"Recorded.\n{_quoted(*_told(event))}"

    def _undo(self, id_: str) -> str:
        last = max(self._recorded_here(), key=lambda event: event.recorded_at, default=None)
        if last is None or self._is_done(f"undone {self.chat} {id_}"):
            return "There is nothing more to take back."
        edit = requests.EventEdit(version=last.version, status="retracted")
        self._once(f"undone {self.chat} {id_}", lambda: editing.edit(self.scope, last.id, edit))
        return f"Taken back.\n{_quoted(last.statement)}"

    def _recorded_here(self) -> list[EventRecord]:
        settled = [e for e in self.scope.ledger().events.values() if e.kind in standing.SETTLING and not e.retracted]
        with self.scope.reading() as transaction:
            here = (
                event
                for event in sorted(settled, key=lambda event: event.recorded_at, reverse=True)
                if any(cited.conversation.startswith(f"{self.chat} ") for cited in event.evidence[:1])
                or (not event.evidence and transaction.is_marked(f"decided {self.chat} {event.id}"))
            )
            return list(islice(here, _RECENT_DECISIONS))[::-1]

    def _once(self, key: str, action: Callable[[], object]) -> None:
        if not self._is_done(key):
            action()
            with self.scope.writing() as transaction:
                transaction.mark(key)

    def _is_done(self, key: str) -> bool:
        with self.scope.reading() as transaction:
            return transaction.is_marked(key)


def _told(event: views.Event) -> list[str]:
    marks = "" if event.status == "active" else ", since superseded"
    lines = [f"{event.statement} ({_day(event)}{marks})", *([f"Why: {event.rationale}"] if event.rationale else [])]
    lines += [f"Not {one.option}" + (f": {one.reason}" if one.reason else "") for one in event.rejected[:5]]
    return lines + ([f"Revisit: {event.revisit_if}"] if event.revisit_if else [])


def _quoted(*lines: str) -> str:
    """As quoted lines, so that our own words are not learnt again from an export of the chat."""
    return "\n".join(f"> {shorten(line, 240)}" for line in lines)


def _day(event: views.Event) -> str:
    return "an unknown day" if event.undated else f"{event.happened_at.day} {event.happened_at:%B %Y}"

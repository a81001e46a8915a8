"""Has Claude note lessons in each new conversation, and weigh them together into suggestions."""

import itertools
from collections.abc import Collection, Iterator
from typing import Any

from whythread.detectors.claude import judging, lessons
from whythread.detectors.claude.api import Answer, BadReply, ClaudeDown
from whythread.storage.records import Evidence, Grounds, LessonRecord, MessageRecord, SuggestionRecord
from whythread.threads import preferences
from whythread.threads.claude import briefing, spending
from whythread.threads.claude.batches import Errand
from whythread.threads.dreaming.night import Night, conversations_in, note
from whythread.threads.errors import Unavailable
from whythread.threads.reading import Stretch
from whythread.threads.scope import Scope

_MESSAGES_PER_NIGHT, _LESSONS_WEIGHED = 20_000, 300


def errands(night: Night, out: Collection[str]) -> Iterator[Errand]:
    """Only messages that Claude has already read for decisions are sent: a dream widens nobody's consent."""
    wishes = preferences.of(night.ledger)
    with night.scope.reading() as transaction:
        messages = transaction.messages.to_note(_MESSAGES_PER_NIGHT)
    for _, talk in itertools.groupby(messages, key=lambda message: message.conversation):
        waiting = list(talk)
        while waiting:
            own = list(briefing.run_of(waiting[: briefing.STRETCH_MESSAGES], "read"))
            waiting, id_ = waiting[len(own) :], f"{max(message.number for message in own):012}"
            if id_ not in out:
                prompt = lessons.noting(Stretch(own, range(len(own))).turns, wishes.focus, wishes.leave_alone)
                yield Errand("lessons", prompt, {"id": id_, "messages": [message.number for message in own]})


def note_now(scope: Scope, errand: Errand) -> str | None:
    """Gives why no lessons were noted, if they could not be."""
    try:
        _keep(scope, errand.ticket, spending.ask(scope, errand.prompt))
    except BadReply as error:
        _keep(scope, errand.ticket, lessons.Noted(lessons=[]))
        return f"Claude could not note a conversation's lessons: {error}"
    return None


def settle(scope: Scope, ticket: dict[str, Any], result: Answer | str) -> None:
    if isinstance(result, Answer):
        try:
            _keep(scope, ticket, result.parsed(lessons.Noted))
        except BadReply as error:
            _keep(scope, ticket, lessons.Noted(lessons=[]))
            spending.note_problem(scope, f"Claude could not note a conversation's lessons: {error}")


def weigh(night: Night) -> list[SuggestionRecord]:
    with night.scope.reading() as transaction:
        noted = transaction.dreams.lessons()[-_LESSONS_WEIGHED:]
    conversations = list(dict.fromkeys(lesson.evidence[0].conversation for lesson in noted))
    if len(conversations) < 2 or all(lesson.weighed for lesson in noted):
        return []
    try:
        numbered = [(conversations.index(lesson.evidence[0].conversation) + 1, lesson.text) for lesson in noted]
        reply = spending.ask(night.scope, lessons.weighing(numbered))
    except (BadReply, ClaudeDown) as error:
        raise Unavailable(f"Claude could not weigh the lessons: {error}") from None
    found = []
    for pattern in reply.patterns:
        own, text = judging.picked(sorted(pattern.lessons), noted), lessons.tidy(pattern.text)
        said = [Grounds(**vars(lesson.evidence[0])) for lesson in own]
        if text and conversations_in(said) > 1:
            action = note(text, topic="Working together")
            found.append(
                night.suggest(
                    "lesson",
                    ("lesson", own[0].id),
                    text,
                    action,
                    0.7,
                    said=said,
                    quoting=said[-1:],
                    pattern={"said": said[-1].quote},
                )
            )
    with night.scope.writing() as transaction:
        if transaction.space.epoch == night.ledger.epoch:  # Or else some of them may have been forgotten.
            transaction.dreams.save_lessons([lesson.but(weighed=True) for lesson in noted])
    return found


def _keep(scope: Scope, ticket: dict[str, Any], reply: lessons.Noted) -> None:
    with scope.writing() as transaction:
        stored = transaction.messages.by_number(ticket["messages"])
        messages = [stored[number] for number in ticket["messages"] if number in stored and not stored[number].removed]
        if len(messages) == len(ticket["messages"]):
            quoted = lessons.quoted_lessons(reply, Stretch(messages, range(len(messages))).turns)
            kept = [
                LessonRecord(id=f"{ticket['id']}-{n}", text=text, evidence=(_cited(messages[quote.turn], quote.text),))
                for n, (text, quote) in enumerate(quoted)
            ]
            transaction.dreams.save_lessons(kept)
            transaction.messages.mark(ticket["messages"], noted=True)


def _cited(message: MessageRecord, quote: str) -> Evidence:
    return Evidence(conversation=message.conversation, message=message.id, speaker=message.speaker, quote=quote)

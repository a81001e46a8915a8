"""Suggests noting what shows only across conversations, and counts afterwards whether it still happens."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from whythread.detectors import causes
from whythread.detectors.encoder import Floats
from whythread.detectors.meaning import Meaning
from whythread.detectors.prose import SEGMENT_CHARS, sentences
from whythread.detectors.words import share_named, stems_of
from whythread.storage.records import EventRecord, Grounds, MessageRecord, SuggestionRecord
from whythread.threads import check, passages, recall, standing, views
from whythread.threads.dreaming.night import Night, conversations_in, note, quoted, said_in

# Set by hand. Two wordings of one remark are seldom further apart than `ALIKE`.
ALIKE, _NEARLY_THE_SAME = 0.55, 0.75
_IS_AN_ACT, _MAY_BE_AN_ACT = 0.2, 0.02
_REPEATS, _OFFERS, _FAILURES = 3, 2, 3
_FAILS_OFTEN = 0.25
_CALLS_KEPT, _SAYINGS_KEPT, _OFFERS_TRIED = 5000, 50, 30
_HABITS: dict[str, tuple[views.SuggestionKind, str, str]] = {
    "asks": ("open_question", "Open questions", "This keeps coming back, and nothing on record settles it"),
    "corrects": (
        "repeated_correction",
        "Working together",
        "The assistant has to be corrected on this again and again",
    ),
    "explains": ("repeated_explanation", "Working together", "The assistant has to be told this again and again"),
}


def find(night: Night) -> Iterator[SuggestionRecord]:
    if night.has_new_messages:
        yield from _failing_tools(night)
        yield from _repeated_remarks(night)
        yield from _reoffers(night)


def follow_up(night: Night, accepted: SuggestionRecord) -> views.FollowUp | None:
    """None until there has been a conversation since."""
    pattern, after = accepted.pattern or {}, accepted.accepted_after or 0
    with night.scope.reading() as transaction:
        since = transaction.messages.count_conversations(after)
        with_calls = transaction.messages.with_tool_calls(_CALLS_KEPT, after) if "tool" in pattern else []
    if not since:
        return None
    if "tool" in pattern:
        said = _errors(with_calls, pattern["tool"])
    elif "option" in pattern:
        said = [
            one
            for event in night.ledger.live([pattern["event"]])
            for one in _offers(night, event, pattern["option"], after)
        ]
    else:
        said = [
            said_in(message)
            for message in _sayings(night, night.scope.models.encoder.encode(pattern["said"]).vector, after)
        ]
    before, again = (len(accepted.conversations), accepted.out_of), conversations_in(said)
    counts = f"{before[0]} of {before[1]} conversations before, {again} of {since} after"
    verdict = "It still happens" if again else "It has not happened since"
    text = f"{quoted(accepted.text, 90)} {verdict}: {counts}."
    return views.FollowUp(number=accepted.number, before=before, after=(again, since), text=text)


def _failing_tools(night: Night) -> Iterator[SuggestionRecord]:
    with night.scope.reading() as transaction:
        fresh = transaction.messages.with_tool_calls(_CALLS_KEPT, night.seen_up_to)
        tools = sorted({call.name for message in fresh for call in message.tool_calls if call.error})
        messages = transaction.messages.with_tool_calls(_CALLS_KEPT) if tools else []
    in_order = sorted(messages, key=lambda message: message.conversation)
    calls = [
        causes.Call(m.conversation, call.name, call.input, bool(call.error)) for m in in_order for call in m.tool_calls
    ]
    for tool in tools:
        own, errors = [call for call in calls if call.tool == tool], _errors(messages, tool)
        cause = causes.cause_of(own) if len(errors) >= _FAILURES else None
        if cause:
            told = "{} of {} such calls failed, against {} of {} others".format(*cause.within, *cause.without)
            text = f"The tool {tool} fails when {cause.field} {cause.condition}: {told}."
        elif len(errors) >= max(_FAILURES, _FAILS_OFTEN * len(own)) and conversations_in(errors) > 1:
            text = f"The tool {tool} keeps failing, {len(errors)} of {len(own)} calls, for no cause in its input."
        else:
            continue
        text += f" {remedy}." if (remedy := causes.remedy_for(tool, calls)) else ""
        more: dict[str, Any] = {
            "cause": cause and {"field": cause.field, "condition": cause.condition},
            "pattern": {"tool": tool},
        }
        yield night.suggest(
            "failing_tool", ("tool", tool), text, note(text, topic="Tools"), 0.9 if cause else 0.45, said=errors, **more
        )


def _errors(messages: list[MessageRecord], tool: str) -> list[Grounds]:
    return [
        said_in(message, call.error)
        for message in messages
        for call in message.tool_calls
        if call.name == tool and call.error
    ]


def _repeated_remarks(night: Night) -> Iterator[SuggestionRecord]:
    """Each new question, correction or explanation gathers its like from other conversations."""
    index = passages.passage_index(night.scope)
    with index.lock:
        fit = index.alive & np.array(index.by_person, bool) & (np.array(index.act_chances) >= _MAY_BE_AN_ACT)
        seeds = index.best(np.array(index.act_chances), len(fit), fit & (np.array(index.numbers) > night.seen_up_to))
    gathered: set[int] = set()
    for seed in (seed for seed in seeds if seed not in gathered):
        group = [message for vector in passages.vectors_of(night.scope, [seed]) for message in _sayings(night, vector)]
        chance, act, best = max(((*index.act_of(one.number), n) for n, one in enumerate(group)), default=(0, "", 0))
        said = [said_in(message) for message in group]
        if chance < _IS_AN_ACT or conversations_in(said) < _REPEATS:
            continue
        gathered |= {message.number for message in group}
        if act != "asks" or not _is_settled(night, group):
            kind, topic, lead = _HABITS[act]
            text, first = f"{lead}: {quoted(said[best].quote, 200)}", min(message.number for message in group)
            weight = 0.55 + min(conversations_in(said), 10) / 40
            yield night.suggest(
                kind,
                ("remark", first),
                text,
                note(text, topic=topic),
                weight,
                said=said,
                quoting=[said[best]],
                pattern={"said": said[best].quote},
            )


def _sayings(night: Night, vector: Floats, after: int = 0) -> list[MessageRecord]:
    """What people said that means the same, oldest first."""
    index = passages.passage_index(night.scope)
    with index.lock:
        cosines = index.cosines(vector)
        alike = (cosines >= _NEARLY_THE_SAME) | ((cosines >= ALIKE) & (np.array(index.act_chances) >= _MAY_BE_AN_ACT))
        among = index.alive & np.array(index.by_person, bool) & alike & (np.array(index.numbers) > after)
        numbers = index.best(cosines, _SAYINGS_KEPT, among)
    return sorted(passages.messages_of(night.scope, numbers), key=lambda message: message.time)


def _is_settled(night: Night, asked: list[MessageRecord]) -> bool:
    question = Meaning.of(night.scope.models.encoder.encode(asked[-1].text[:SEGMENT_CHARS]))
    hits = recall.ranked(night.scope, night.ledger, question, 0, 10)
    return any(hit.answers >= recall.ANSWERED and night.stands(hit.event) for hit in hits)


def _reoffers(night: Night) -> Iterator[SuggestionRecord]:
    index = passages.passage_index(night.scope)
    with index.lock:
        if all(index.by_person):
            return
    for bar in (bar for thread in night.ledger.threads for bar in standing.ruled_out(night.ledger, thread)):
        event, option = bar.event, bar.option.option
        if (
            _offers(night, event, option, night.seen_up_to)
            and conversations_in(said := _offers(night, event, option)) >= _OFFERS
        ):
            text = f"The assistant keeps offering {option}, which was ruled out on {event.happened_at.date()}"
            text += f": {quoted(bar.reason)}" if bar.reason else "."
            pattern = {"event": event.id, "option": option}
            yield night.suggest(
                "reoffered",
                ("offer", event.thread, option.casefold()),
                text,
                note(text, on=event),
                0.75,
                said=said,
                pattern=pattern,
            )


def _offers(night: Night, event: EventRecord, option: str, after: int = 0) -> list[Grounds]:
    """Where the assistant put the option forward, in later conversations than the one that ruled it out."""
    index = passages.passage_index(night.scope)
    with index.lock:
        scores = index.word_scores(stems_of(option))
        if not scores.any():
            return []
        later = (np.array(index.times) > event.happened_at.timestamp()) & (np.array(index.numbers) > after)
        numbers = index.best(
            scores, _OFFERS_TRIED, index.alive & ~np.array(index.by_person, bool) & later & (scores > 0)
        )
    offers = []
    for message in passages.messages_of(night.scope, numbers):
        if message.role == "assistant" and all(message.conversation != cited.conversation for cited in event.evidence):
            naming = [
                said
                for a, b in sentences(message.text)
                if share_named(option, said := message.text[a:b][:SEGMENT_CHARS]) == 1
            ]
            bars = ((said, check.proposed_in(night.scope, night.ledger, said)) for said in naming[:2])
            offers += [said_in(message, said) for said, own in bars if any(bar.option.option == option for bar in own)][
                :1
            ]
    return offers

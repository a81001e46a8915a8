"""Answers a question or a prompt with what holds, why, and what was ruled out."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from whythread.detectors.meaning import Meaning
from whythread.detectors.prose import shorten
from whythread.storage.records import EventRecord, MessageRecord
from whythread.threads import browse, context, graph, limits, passages, standing, telling, views
from whythread.threads.errors import InvalidInput
from whythread.threads.ledger import Ledger
from whythread.threads.present import event_view
from whythread.threads.requests import Question, ThreadFilter
from whythread.threads.scope import Scope
from whythread.threads.shortlist import by_thread, nearest_events, profiles_by_thread

# Chosen on the held-out corpus files. A model can pass over a needless record but cannot guess a missing one,
# so the bar for the context is far lower than the bar for claiming an answer.
ANSWERED, WORTH_TELLING = 0.5, 0.04
_SMALL_TALK = 0.5
_THREAD_WEIGHT = 0.5
_SHORTLIST = 20
_QUERY_CHARS = 1200


@dataclass(frozen=True)
class Hit:
    """The chances that an event answers the query, and that the query is about its thread."""

    space: str
    ledger: Ledger
    event: EventRecord
    answers: float
    about: float

    @property
    def score(self) -> float:
        return math.log(self.answers + 1e-6) + _THREAD_WEIGHT * math.log(self.about + 1e-6)

    @property
    def relevance(self) -> float:
        return max(self.answers, self.about)


@dataclass(frozen=True)
class Searched:
    """What one space has for a query. `chat` is the chance that the query is small talk."""

    hits: list[Hit]
    passages: list[MessageRecord]
    chat: float


def recall(scope: Scope, question: Question) -> views.Recall:
    found = _search(scope, question)
    answered, events, block, in_context = _told(found.hits, found.chat, question, marked=False)
    return views.Recall(
        answered=answered,
        events=[event for _, event in events],
        passages=[views.Message.model_validate(message) for message in found.passages],
        context=block,
        in_context=in_context,
    )


def jointly(scopes: Sequence[Scope], question: Question) -> views.JointRecall:
    """Events compete across the spaces. Passages' scores do not compare, so the spaces take turns."""
    if len(scopes) > limits.SPACES_PER_RECALL:
        raise InvalidInput(f"spaces: one recall covers at most {limits.SPACES_PER_RECALL}; name those to search")
    found = {scope.space: _search(scope, question) for scope in scopes}
    hits = sorted((hit for own in found.values() for hit in own.hits), key=lambda hit: -hit.score)
    chat = min((own.chat for own in found.values()), default=1)
    answered, events, block, in_context = _told(hits[: question.limit], chat, question, marked=True)
    said = sorted(
        ((n, space, m) for space, own in found.items() for n, m in enumerate(own.passages)), key=lambda one: one[0]
    )
    return views.JointRecall(
        answered=answered,
        events=[views.EventInSpace(space=space, **vars(event)) for space, event in events],
        passages=[
            views.MessageInSpace.model_validate(vars(m) | {"space": space}) for _, space, m in said[: question.limit]
        ],
        context=block,
        in_context=in_context,
    )


def index(scope: Scope, max_chars: int) -> views.Index:
    """What a model should know before it is asked anything: the topics, those that recur first."""
    threads = browse.threads(scope, ThreadFilter(limit=limits.PAGE)).items
    listed = sorted(
        (thread for thread in threads if thread.event_count), key=lambda thread: thread.status == "candidate"
    )
    return views.Index(context=telling.index(listed, max_chars))


def ranked(
    scope: Scope, ledger: Ledger, query: Meaning, chat: float, count: int, as_of: datetime | None = None
) -> list[Hit]:
    near = nearest_events(scope, ledger, query, count, as_of)
    threads, linker = by_thread(near), scope.models.linker
    about = dict(zip(threads, linker.about(query, profiles_by_thread(threads), chat=chat), strict=True))
    superseded = [bool(standing.successors(ledger, candidate.event, as_of)) for candidate in near]
    answers = linker.answers(query, [candidate.profile for candidate in near], superseded=superseded)
    hits = (
        Hit(scope.space, ledger, c.event, chance, about[c.event.thread])
        for c, chance in zip(near, answers, strict=True)
    )
    return sorted(hits, key=lambda hit: -hit.score)


def gist_of_prompt(prompt: str) -> str:
    """A long prompt says what it wants at its start or at its end, with pasted matter between."""
    text = context.without_context(prompt[: 50 * _QUERY_CHARS] + prompt[50 * _QUERY_CHARS :][-_QUERY_CHARS:]).strip()
    if len(text) <= _QUERY_CHARS:
        return text
    return f"{shorten(text[:_QUERY_CHARS], _QUERY_CHARS // 2)} {text[-_QUERY_CHARS // 2 :]}"


def _search(scope: Scope, question: Question) -> Searched:
    ledger, text = scope.ledger(), gist_of_prompt(question.query)
    if not ledger.epoch or not text:
        return Searched([], [], chat=1)
    query = Meaning.of(scope.models.encoder.encode(text))
    chat = scope.models.detector.small_talk(text) if ledger.events else 1.0
    hits = ranked(scope, ledger, query, chat, max(_SHORTLIST, question.limit), question.as_of) if ledger.events else []
    return Searched(hits[: question.limit], passages.search(scope, query, question.limit, question.as_of), chat)


def _told(
    hits: Sequence[Hit], chat: float, question: Question, *, marked: bool
) -> tuple[bool, list[tuple[str, views.Event]], str, list[str]]:
    """Whether the first hit answers; the events with their spaces; the context; and the ids in it."""
    as_of = question.as_of
    bundles = [
        [event_view(hit.ledger, e, as_of) for e in (hit.event, *graph.holders(hit.ledger, hit.event, as_of))]
        for hit in hits
    ]
    sources = [(hit, event) for hit, bundle in zip(hits, bundles, strict=True) for event in bundle]
    titles = {
        event.thread: hit.ledger.threads[event.thread].title + f" (space: {hit.space})" * marked
        for hit, event in sources
    }
    worth = [[e for e in bundle if e.id not in question.exclude] for bundle in bundles[: _worth_telling(hits, chat)]]
    events = list({(hit.space, event.id): (hit.space, event) for hit, event in sources}.values())
    answered = bool(hits) and hits[0].answers >= ANSWERED
    return answered, events[: question.limit], *context.compose(worth, titles.__getitem__, question.max_chars)


def _worth_telling(hits: Sequence[Hit], chat: float) -> int:
    """How many of the hits go into the context: none for small talk, and no tail that the best leave far behind."""
    best = max((hit.relevance for hit in hits), default=0)
    if best < (ANSWERED if chat > _SMALL_TALK else WORTH_TELLING):
        return 0
    return max(place for place, hit in enumerate(hits, 1) if hit.relevance >= best * WORTH_TELLING)

"""Answers a question or a prompt with what holds, why, and what was ruled out."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from whythread.detectors.meaning import Meaning
from whythread.detectors.prose import shorten
from whythread.storage.records import EventRecord
from whythread.threads import browse, context, graph, limits, passages, standing, telling, views
from whythread.threads.ledger import Ledger
from whythread.threads.present import event_view
from whythread.threads.requests import Question, ThreadFilter
from whythread.threads.scope import Scope
from whythread.threads.shortlist import by_thread, nearest_events, profiles_by_thread

# Chosen on the held-out corpus files. A model can pass over a needless record but cannot guess a missing one,
# so the bar for the context is far lower than the bar for claiming an answer.
ANSWERED, WORTH_TELLING = 0.4, 0.04
_SMALL_TALK = 0.5
_THREAD_WEIGHT = 0.5
_SHORTLIST = 20
_QUERY_CHARS = 1200


@dataclass(frozen=True)
class Hit:
    """The chances that an event answers the query, and that the query is about its thread."""

    event: EventRecord
    answers: float
    about: float

    @property
    def score(self) -> float:
        return math.log(self.answers + 1e-6) + _THREAD_WEIGHT * math.log(self.about + 1e-6)

    @property
    def relevance(self) -> float:
        return max(self.answers, self.about)


def recall(scope: Scope, question: Question) -> views.Recall:
    ledger, as_of = scope.ledger(), question.as_of
    text = gist_of_prompt(question.query)
    if not ledger.epoch or not text:
        return views.Recall(answered=False, events=[], passages=[], context="", in_context=[])
    query = Meaning.of(scope.models.encoder.encode(text))
    chat = scope.models.detector.acts(text)["chat"] if ledger.events else 1.0
    hits = ranked(scope, ledger, query, chat, max(_SHORTLIST, question.limit), as_of)[: question.limit]
    bundles = [
        [event_view(ledger, e, as_of) for e in (hit.event, *graph.holders(ledger, hit.event, as_of))] for hit in hits
    ]
    told = [
        [event for event in bundle if event.id not in question.exclude]
        for bundle in bundles[: _worth_telling(hits, chat)]
    ]
    block, in_context = context.compose(told, lambda thread: ledger.threads[thread].title, question.max_chars)
    events = list({event.id: event for bundle in bundles for event in bundle}.values())
    return views.Recall(
        answered=bool(hits) and hits[0].answers >= ANSWERED,
        events=events[: question.limit],
        passages=[views.Message.model_validate(m) for m in passages.search(scope, query, question.limit, as_of)],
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
    hits = (Hit(c.event, chance, about[c.event.thread]) for c, chance in zip(near, answers, strict=True))
    return sorted(hits, key=lambda hit: -hit.score)


def gist_of_prompt(prompt: str) -> str:
    """A long prompt says what it wants at its start or at its end, with pasted matter between."""
    text = context.without_context(prompt[: 50 * _QUERY_CHARS] + prompt[50 * _QUERY_CHARS :][-_QUERY_CHARS:]).strip()
    if len(text) <= _QUERY_CHARS:
        return text
    return f"{shorten(text[:_QUERY_CHARS], _QUERY_CHARS // 2)} {text[-_QUERY_CHARS // 2 :]}"


def _worth_telling(hits: Sequence[Hit], chat: float) -> int:
    """How many of the hits go into the context: none for small talk, and no tail that the best leave far behind."""
    best = max((hit.relevance for hit in hits), default=0)
    if best < (ANSWERED if chat > _SMALL_TALK else WORTH_TELLING):
        return 0
    return max(place for place, hit in enumerate(hits, 1) if hit.relevance >= best * WORTH_TELLING)

"""Reasons over the links between events, with networkx."""

from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from typing import TYPE_CHECKING

from whythread.detectors.words import same_name
from whythread.storage.records import EventRecord
from whythread.threads import standing
from whythread.threads.ledger import LINKS, Ledger, in_time

if TYPE_CHECKING:
    import networkx as nx

# `relates_to` has no direction, so it cannot make a cycle.
DIRECTED = ("supersedes", "depends_on", "outcome_of")


def leads_to(ledger: Ledger, start: str, goal: str) -> bool:
    """Whether links lead from one event to another, so that a link back would close a cycle."""

    def targets(event: EventRecord) -> list[EventRecord]:
        return [ledger.events[id_] for link in DIRECTED for id_ in getattr(event, link) if id_ in ledger.events]

    return goal in _reachable(ledger.events[start], targets)


def holders(ledger: Ledger, event: EventRecord, as_of: datetime | None = None) -> list[EventRecord]:
    """What holds in a superseded event's place, at the ends of its chain of successors."""
    if not standing.successors(ledger, event, as_of):
        return []
    chain = _reachable(event, lambda earlier: standing.successors(ledger, earlier, as_of))
    return _in_time(ledger, (id_ for id_, later in chain.out_degree if not later))


def chain(ledger: Ledger, event: EventRecord) -> list[EventRecord]:
    """How we got here: every decision joined to this one by supersession, oldest first."""
    joined = _reachable(event, lambda one: [*standing.predecessors(ledger, one), *standing.successors(ledger, one)])
    return _in_time(ledger, joined)


def dependents(ledger: Ledger, event: EventRecord) -> list[EventRecord]:
    """What still stands, and rests on this event, directly or through others."""
    resting = _reachable(event, lambda premise: ledger.linking_to(premise.id, "depends_on"))
    return [e for e in _in_time(ledger, resting) if e.id != event.id and not standing.successors(ledger, e)]


def whole(ledger: Ledger, threads: Iterable[str], as_of: datetime | None = None) -> "nx.MultiDiGraph[str]":
    """The events, options and summaries of some threads, and the events elsewhere that these link to."""
    import networkx as nx

    graph: nx.MultiDiGraph[str] = nx.MultiDiGraph()

    def add_event(event: EventRecord) -> None:
        status, day = standing.status_of(ledger, event, as_of), event.happened_at.date().isoformat()
        graph.add_node(event.id, kind=event.kind, label=event.statement, thread=event.thread, status=status, date=day)

    for thread in threads:
        options: list[str] = []
        for event in ledger.events_of(thread, as_of):
            add_event(event)
            for link, name, reason in _options_of(ledger, event):
                place = next((n for n, known in enumerate(options) if same_name(known, name)), len(options))
                if place == len(options):
                    options.append(name)
                    graph.add_node(f"{thread}-option-{place}", kind="option", label=name, thread=thread)
                graph.add_edge(event.id, f"{thread}-option-{place}", key=link, reason=reason)
            for link in LINKS:
                targets = (
                    standing.predecessors(ledger, event) if link == "supersedes" else ledger.live(getattr(event, link))
                )
                for target in targets:
                    add_event(target)
                    graph.add_edge(event.id, target.id, key=link)
        for summary in ledger.summaries_of(thread) if as_of is None else ():
            graph.add_node(summary.id, kind="summary", label=f"{summary.period} of {summary.first_day}", thread=thread)
            for covered in ledger.live(summary.covers):
                graph.add_edge(summary.id, covered.id, key="summarizes")
    return graph


def _options_of(ledger: Ledger, event: EventRecord) -> Iterator[tuple[str, str, str | None]]:
    if event.choice:
        yield "chose", event.choice, event.rationale
    yield from (("rejected", one.option, one.reason) for one in standing.rejected_by(ledger, event))


def _reachable(start: EventRecord, step: Callable[[EventRecord], Iterable[EventRecord]]) -> "nx.DiGraph[str]":
    """Only the part of the space that a question touches becomes a graph."""
    import networkx as nx

    graph: nx.DiGraph[str] = nx.DiGraph()
    graph.add_node(start.id)
    waiting = [start]
    while waiting:
        event = waiting.pop()
        for other in step(event):
            if other.id not in graph:
                waiting.append(other)
            graph.add_edge(event.id, other.id)
    return graph


def _in_time(ledger: Ledger, ids: Iterable[str]) -> list[EventRecord]:
    return sorted(ledger.live(ids), key=in_time)

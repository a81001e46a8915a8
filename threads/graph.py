"""Reasons over the links between events, with networkx."""

from collections.abc import Callable, Iterable
from datetime import datetime
from typing import TYPE_CHECKING

from whythread.storage.records import EventRecord
from whythread.threads import standing
from whythread.threads.ledger import Ledger, in_time

if TYPE_CHECKING:
    import networkx as nx

# `relates_to` has no direction, so it cannot make a cycle.
_DIRECTED = ("supersedes", "depends_on", "outcome_of")


def leads_to(ledger: Ledger, start: str, goal: str) -> bool:
    """Whether links lead from one event to another, so that a link back would close a cycle."""

    def targets(event: EventRecord) -> list[EventRecord]:
        return [ledger.events[id_] for link in _DIRECTED for id_ in getattr(event, link) if id_ in ledger.events]

    return goal in _reachable(ledger.events[start], targets)


def holders(ledger: Ledger, event: EventRecord, as_of: datetime | None = None) -> list[EventRecord]:
    """What holds in a superseded event's place, at the ends of its chain of successors."""
    if not standing.successors(ledger, event, as_of):
        return []
    chain = _reachable(event, lambda earlier: standing.successors(ledger, earlier, as_of))
    return _in_time(ledger, (id_ for id_, later in chain.out_degree if not later))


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

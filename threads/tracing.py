"""The questions that the graph answers, and its export."""

from typing import Any

from whythread.detectors.prose import shorten
from whythread.detectors.words import share_named
from whythread.threads import graph, lookup, standing, views
from whythread.threads.ledger import in_time
from whythread.threads.present import event_view, objection_view
from whythread.threads.scope import Scope

_SHAPES = {"option": '(["{}"])', "attempt": '[/"{}"/]', "outcome": '[/"{}"/]'}


def chain(scope: Scope, event: str) -> list[views.Event]:
    ledger = scope.ledger()
    return [event_view(ledger, one) for one in graph.chain(ledger, lookup.find_event(ledger, event))]


def dependents(scope: Scope, event: str) -> list[views.Event]:
    ledger = scope.ledger()
    return [event_view(ledger, one) for one in graph.dependents(ledger, lookup.find_event(ledger, event))]


def objections(scope: Scope, option: str) -> list[views.Objection]:
    """Also those that a later decision overrode."""
    ledger = scope.ledger()
    bars = (bar for event in sorted(ledger.live(ledger.events), key=in_time) for bar in standing.bars_of(ledger, event))
    return [
        objection_view(ledger, bar)
        for bar in bars
        if any(share_named(option, name) == 1 for name in (bar.option.option, *bar.option.aliases))
    ]


def exported(scope: Scope, thread: str | None = None) -> views.Graph:
    import networkx as nx

    ledger = scope.ledger()
    whole = graph.whole(ledger, [lookup.find_thread(ledger, thread, loosely=True).id] if thread else ledger.threads)
    data = nx.node_link_data(whole, edges="edges")
    return views.Graph(**data, mermaid=_mermaid(data["nodes"], data["edges"]))


def _mermaid(nodes: list[dict[str, Any]], edges: list[dict[str, Any]]) -> str:
    """Summaries are left out: they would join every event to four more boxes."""
    shown = {node["id"]: (f"n{place}", node) for place, node in enumerate(nodes) if node["kind"] != "summary"}
    lines = ["flowchart LR", "  classDef superseded stroke-dasharray:4 3,opacity:0.6"]
    for name, node in shown.values():
        label = _escaped(f"{node.get('date', '')} {shorten(node['label'], 80)}".strip())
        style = ":::superseded" if node.get("status") == "superseded" else ""
        shape = _SHAPES.get(node["kind"], '["{}"]')
        lines.append(f"  {name}{shape.format(label)}{style}")
    for edge in edges:
        if edge["source"] in shown:
            arrow = "-.->" if edge["key"] == "rejected" else "-->"
            lines.append(f"  {shown[edge['source']][0]} {arrow}|{edge['key']}| {shown[edge['target']][0]}")
    return "\n".join(lines) + "\n"


def _escaped(text: str) -> str:
    return "".join(letter if letter.isalnum() or letter in " .,-" else f"#{ord(letter)};" for letter in text)

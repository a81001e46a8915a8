"""Lays a thread's graph out for SVG: events down the left in order of time, their options on the right."""

import textwrap
from dataclasses import dataclass, field
from typing import Any

from whythread.threads import views

_LANES, _EVENT_WIDTH, _GAP, _OPTION_WIDTH = 110, 340, 130, 230
_LINE, _PADDING, _SPACING = 19, 12, 14
# Letters to a line, with room for wide ones.
_EVENT_LETTERS, _OPTION_LETTERS = 40, 27


@dataclass(frozen=True)
class Box:
    event: str
    kind: str
    faded: bool
    caption: str
    label: str
    lines: list[str]
    x: int
    y: int
    width: int

    @property
    def height(self) -> int:
        return 2 * _PADDING + _LINE * (len(self.lines) + bool(self.caption)) - 4

    @property
    def middle(self) -> int:
        return self.y + self.height // 2


@dataclass(frozen=True)
class Arrow:
    link: str
    path: str


@dataclass
class Drawing:
    width: int = _LANES + _EVENT_WIDTH + _GAP + _OPTION_WIDTH + 4
    height: int = 4
    boxes: dict[str, Box] = field(default_factory=dict)
    arrows: list[Arrow] = field(default_factory=list)


def draw(graph: views.Graph) -> Drawing:
    """Notes that link to nothing are left out."""
    nodes = {node["id"]: node for node in graph.nodes if node["kind"] != "summary"}
    leaving: dict[str, list[dict[str, Any]]] = {}
    for edge in (edge for edge in graph.edges if edge["source"] in nodes):
        leaving.setdefault(edge["source"], []).append(edge)
    linked = {end for edges in leaving.values() for edge in edges for end in (edge["source"], edge["target"])}
    events = [
        node for id_, node in nodes.items() if node["kind"] != "option" and (node["kind"] != "note" or id_ in linked)
    ]
    drawing = Drawing()
    for event in sorted(events, key=lambda node: node["date"]):
        targets = (nodes[edge["target"]] for edge in leaving.get(event["id"], ()))
        _add_row(drawing, event, [node for node in targets if node["kind"] == "option"])
    for edges in leaving.values():
        drawing.arrows += [_arrow(drawing.boxes[e["source"]], drawing.boxes[e["target"]], e["key"]) for e in edges]
    return drawing


def _add_row(drawing: Drawing, event: dict[str, Any], options: list[dict[str, Any]]) -> None:
    top, faded = drawing.height, event["status"] == "superseded"
    caption = f"{event['date']} · {event['kind']}" + " · superseded" * faded
    lines = _wrapped(event["label"], _EVENT_LETTERS)
    box = drawing.boxes[event["id"]] = Box(
        event["id"], event["kind"], faded, caption, event["label"], lines, _LANES, top, _EVENT_WIDTH
    )
    below = top
    for option in options:
        if option["id"] not in drawing.boxes:
            lines, x = _wrapped(option["label"], _OPTION_LETTERS), _LANES + _EVENT_WIDTH + _GAP
            drawing.boxes[option["id"]] = Box(
                event["id"], "option", False, "", option["label"], lines, x, below, _OPTION_WIDTH
            )
            below += drawing.boxes[option["id"]].height + _SPACING // 2
    drawing.height = max(below, top + box.height) + 2 * _SPACING


def _arrow(source: Box, target: Box, link: str) -> Arrow:
    if target.kind == "option":
        start, bend = source.x + source.width, source.x + source.width + _GAP // 2
        end = target.middle + (7 if link == "rejected" and target.y < source.y else 0)
        return Arrow(link, f"M{start} {source.middle}C{bend} {source.middle} {bend} {end} {target.x - 3} {end}")
    # The further apart two events are, the wider the arc, so that arcs nest and do not merge.
    out = source.x - min(40 + abs(source.y - target.y) // 6, _LANES + 20)
    start, end = source.middle - 6, target.middle + 6
    return Arrow(
        link,
        f"M{source.x} {start}C{out} {start} {out} {end} {target.x - 3} {end}",
    )


def _wrapped(text: str, letters: int) -> list[str]:
    return textwrap.wrap(text, letters, max_lines=3, placeholder="…") or [""]

"""Puts a change into words for the history page."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from whythread.threads import views

LABELS = {
    "title": "Title",
    "state": "Status",
    "kind": "Kind",
    "statement": "Statement",
    "choice": "Choice",
    "rationale": "Why",
    "rejected": "Ruled out",
    "revisit_if": "Revisit",
    "failed": "Failed",
    "author": "Who",
    "happened_at": "When",
    "thread": "Thread",
    "supersedes": "Supersedes",
    "depends_on": "Depends on",
    "relates_to": "Related to",
    "retracted": "Retracted",
    "confirmed": "Confirmed",
    "restated_at": "Last restated",
    "dormant_at": "Dormant since",
    "status": "Status",
    "text": "Text",
}
_OF_A_NEW_ONE = ("choice", "rationale", "rejected", "revisit_if")
_SHOWN = 12
_MOMENT = re.compile(r"\d{4}-\d\d-\d\dT[\d:.]+Z")


@dataclass(frozen=True)
class Diff:
    what: str
    name: str
    # The event's id, where there is still one to link to.
    event: str | None
    fields: list[tuple[str, str, str]]


@dataclass(frozen=True)
class Described:
    diffs: list[Diff]
    others: Counter[str]


def describe(entries: Sequence[views.Difference], names: Mapping[str, str]) -> Described:
    """`names` gives the words for threads' and events' ids."""
    described = Described([], Counter())
    names = {**names, **{entry.id: entry.after["title"] for entry in entries if entry.after and "title" in entry.after}}
    for entry in entries:
        verb = "added" if entry.before is None else "removed" if entry.after is None else "changed"
        is_told = entry.kind in ("event", "thread", "suggestion") or (entry.kind != "sighting" and verb == "changed")
        if is_told and len(described.diffs) < _SHOWN:
            described.diffs.append(_diff(entry, verb, names))
        elif entry.kind != "sighting" or len(entries) == 1:
            described.others[f"{'mention' if entry.kind == 'sighting' else entry.kind} {verb}"] += 1
    return described


def _diff(entry: views.Difference, verb: str, names: Mapping[str, str]) -> Diff:
    before, after = entry.before or {}, entry.after or {}
    fields = [
        (label, old, new)
        for name, label in LABELS.items()
        if verb == "changed" or name in _OF_A_NEW_ONE
        if (old := _words(before.get(name), names)) != (new := _words(after.get(name), names))
    ]
    record = after or before
    name = (
        record.get("statement") or record.get("title") or (record.get("text", "") if entry.kind == "suggestion" else "")
    )
    return Diff(
        f"{entry.kind.capitalize()} {verb}",
        name,
        entry.id if entry.kind == "event" and entry.id in names else None,
        fields,
    )


def _words(value: Any, names: Mapping[str, str]) -> str:
    if isinstance(value, list):
        return "; ".join(_words(one, names) for one in value)
    if isinstance(value, dict):
        return ": ".join(filter(None, (value.get("option"), value.get("reason"))))
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, str) and _MOMENT.fullmatch(value):
        return f"{value[:10]} {value[11:16]} UTC"
    return "" if value is None else names.get(str(value), str(value))

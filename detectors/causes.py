"""Finds what a tool's failing calls share and its successful ones lack, tested so that chance is not reported."""

import itertools
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

Value = str | float

# The chance of reporting a cause for a tool that fails at random, over all the fields and thresholds tried.
FALSE_ALARM = 0.01
_EXPLAINS_AT_LEAST = 0.5
_LONGEST_VALUE, _DEEPEST = 80, 3
_ABSENT = "(absent)"
_SIZES = {"b": 1e-6, "kb": 1e-3, "mb": 1, "gb": 1e3}


@dataclass(frozen=True)
class Call:
    conversation: str
    tool: str
    input: Any
    failed: bool


@dataclass(frozen=True)
class Cause:
    field: str
    condition: str
    # Of the calls that meet the condition, and of the others: how many failed, and how many there were.
    within: tuple[int, int]
    without: tuple[int, int]


def cause_of(calls: Sequence[Call]) -> Cause | None:
    """Fisher's exact test on every value and threshold, with Bonferroni's correction for trying them all."""
    # A call that is retried unchanged is one piece of evidence, not several.
    distinct = list({(call.conversation, repr(call.input), call.failed): call for call in calls}.values())
    fields = [dict(_fields(call.input)) for call in distinct]
    failures, spread = sum(call.failed for call in distinct), min(len({call.conversation for call in distinct}), 2)
    tried = [
        Cause(name, condition, (failed, count), (failures - failed, len(distinct) - count))
        for name in dict.fromkeys(name for own in fields for name in own)
        for condition, failed, count in _conditions(
            [(own.get(name), call) for own, call in zip(fields, distinct, strict=True)], spread
        )
    ]
    likely = [cause for cause in tried if cause.within[0] >= _EXPLAINS_AT_LEAST * failures]
    best = min(likely, key=_by_chance, default=None)
    return best if best and _by_chance(best) * len(tried) <= FALSE_ALARM else None


def remedy_for(tool: str, calls: Sequence[Call]) -> str | None:
    """What the next successful call did differently, where that was the same after most failures."""
    remedies: Counter[str] = Counter()
    followed = 0
    for place, call in enumerate(calls):
        if call.tool == tool and call.failed:
            after = [
                other
                for other in calls[place + 1 : place + 4]
                if other.conversation == call.conversation and not other.failed
            ]
            followed += bool(after)
            remedies.update(_differences(call, after))
    remedy, count = next(iter(remedies.most_common(1)), ("", 0))
    return f"{remedy} worked afterwards, {count} of {followed} times" if count >= max(2, 0.6 * followed) else None


def _differences(failed: Call, after: Sequence[Call]) -> Iterator[str]:
    if after and after[0].tool != failed.tool:
        yield f"Calling {after[0].tool}"
    if retry := next((call for call in after if call.tool == failed.tool), None):
        before = dict(_fields(failed.input))
        changed = [
            (name, value) for name, value in _fields(retry.input) if before.get(name) != value and " " not in name
        ]
        yield from (f"Setting {name} to {_written(value)}" for name, value in changed)
        yield from ["Trying again unchanged"] if retry.input == failed.input else []


def _fields(value: Any, name: str = "", depth: int = 0) -> Iterator[tuple[str, Value]]:
    if isinstance(value, dict):
        for key, inner in value.items() if depth < _DEEPEST else ():
            yield from _fields(inner, f"{name}.{key}" if name else str(key), depth + 1)
        return
    name = name or "input"
    if isinstance(value, list):
        yield f"{name} (count)", float(len(value))
    elif isinstance(value, str):
        yield from _of_text(name, value)
    elif isinstance(value, bool | None):
        yield name, {True: "true", False: "false", None: "null"}[value]
    elif abs(value) < 1e300:
        yield name, float(value)


def _of_text(name: str, text: str) -> Iterator[tuple[str, Value]]:
    if size := re.fullmatch(r"(-?\d{1,15}(?:\.\d+)?) ?([kmg]?b)?", text, re.IGNORECASE):
        yield (f"{name} (MB)", float(size[1]) * _SIZES[size[2].lower()]) if size[2] else (name, float(size[1]))
        return
    if len(text) <= _LONGEST_VALUE:
        yield name, text
    yield f"{name} (length)", float(len(text))
    parts = {
        "host": r"^\w+://([^/\s]+)",
        "ending": r"(\.[A-Za-z]\w{0,4})$",
        "first word": r"^(\S{1,40})\s",
        "folder": r"^(/?[\w.-]+/)",
    }
    for part, pattern in parts.items():
        if found := re.search(pattern, text):
            yield f"{name} ({part})", found[1]


def _conditions(values: list[tuple[Value | None, Call]], spread: int) -> Iterator[tuple[str, int, int]]:
    """Each condition on a field, with how many of the calls that meet it failed, and how many there are.

    A value whose failures all lie in one conversation may only mark an outage, and is not tried.
    """
    groups: dict[Value, list[Call]] = defaultdict(list)
    for value, call in values:
        groups[_ABSENT if value is None else value].append(call)
    for value, own in groups.items():
        if 1 < len(own) < len(values) and len({call.conversation for call in own if call.failed}) >= spread:
            yield (
                "is absent" if value == _ABSENT else f"= {_written(value)}",
                sum(call.failed for call in own),
                len(own),
            )
    numbers = sorted(value for value in groups if isinstance(value, float))
    for sign, ordered in (("<", numbers), (">", numbers[::-1])):
        failed, count, seen = 0, 0, set[str]()
        for value, beyond in itertools.pairwise(ordered):
            failed, count = failed + sum(call.failed for call in groups[value]), count + len(groups[value])
            seen |= {call.conversation for call in groups[value] if call.failed}
            if len(seen) >= spread:
                yield f"{sign} {_written(_roundest(value, beyond))}", failed, count


def _roundest(inside: float, outside: float) -> float:
    """The roundest threshold that has `inside` strictly on one side, and `outside` at it or on the other."""
    for digits in range(-int(math.log10(max(abs(inside), abs(outside), 1))), 10):
        for near in (round((inside + outside) / 2, digits), round(outside, digits)):
            if near != inside and min(inside, outside) <= near <= max(inside, outside):
                return near
    return outside


def _by_chance(cause: Cause) -> float:
    """The chance of at least this many of the failures falling among the calls that meet the condition."""
    (failed, count), (other_failed, others) = cause.within, cause.without
    failures = failed + other_failed
    if failed * others <= other_failed * count:
        return 1.0
    ways = (
        _log_ways(count, k) + _log_ways(others, failures - k)
        for k in range(failed, min(count, failures, failed + 200) + 1)
    )
    return sum(math.exp(one - _log_ways(count + others, failures)) for one in ways)


def _log_ways(count: int, chosen: int) -> float:
    return math.lgamma(count + 1) - math.lgamma(chosen + 1) - math.lgamma(count - chosen + 1)


def _written(value: Value) -> str:
    return value if isinstance(value, str) else f"{value:.12g}"

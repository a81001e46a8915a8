"""Finds the measurements that a run of notes repeats, such as a weight or a build time."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from whythread.detectors.quantities import Quantity, quantities
from whythread.detectors.stop_words import STOP_WORDS
from whythread.detectors.words import all_words, stems

_UNIT = re.compile(r" ?(%|°\w?|[$€£₽₴]|[^\W\d_]+(?:/\w+)?)")
_CURRENCY = "$€£₽₴"
# A value with the same unit but other words around it belongs to a series that it lies this close to.
_CLOSE = 0.25


@dataclass(frozen=True)
class Measurement:
    note: int
    label: str
    unit: str
    value: float
    written: str


@dataclass(frozen=True)
class Series:
    measurements: list[Measurement]

    @property
    def text(self) -> str:
        first, last = self.measurements[0], self.measurements[-1]
        low, high = (pick(self.measurements, key=lambda one: one.value) for pick in (min, max))
        told = f"first {first.written}, last {last.written}, range {low.written} to {high.written}"
        return f"{first.label}: {told}" if first.label else told


def series_in(notes: Sequence[str]) -> list[Series]:
    """Measurements with one label and unit make a series. Those whose label does not repeat go by unit and size."""
    units: dict[str, dict[tuple[str, int], list[Measurement]]] = {}
    for number, note in enumerate(notes):
        seen: Counter[tuple[str, str]] = Counter()  # Two in one note measure two things.
        for one in (_measurement(number, note, quantity) for quantity in quantities(note)):
            if one.label or one.unit:
                label = min(stems(one.label.casefold()))
                seen[one.unit, label] += 1
                units.setdefault(one.unit, {}).setdefault((label, seen[one.unit, label]), []).append(one)
    found = [group for unit, groups in units.items() for group in _pooled(list(groups.values()), by_size=bool(unit))]
    ordered = (sorted(group, key=lambda one: one.note) for group in found if len(group) > 1)
    return sorted(map(Series, ordered), key=lambda series: series.measurements[0].note)


def _pooled(groups: list[list[Measurement]], *, by_size: bool) -> list[list[Measurement]]:
    pools = [group for group in groups if len(group) > 1]
    for (stray,) in (group for group in groups if len(group) == 1 and by_size):
        near = (pool for pool in pools if abs(pool[-1].value - stray.value) <= _CLOSE * abs(stray.value))
        if pool := next(near, None):
            pool.append(stray)
        else:
            pools.append([stray])
    return pools


def _measurement(number: int, note: str, quantity: Quantity) -> Measurement:
    start, end = quantity.start, quantity.end
    unit = ""
    if start and note[start - 1] in _CURRENCY:
        start, unit = start - 1, note[start - 1]
    elif (after := _UNIT.match(note, end)) and after[1].casefold() not in STOP_WORDS:
        end, unit = after.end(), after[1].casefold().removesuffix("s") or "s"
    clause = re.split(r"[;!?]|[,.] ", note[max(start - 60, 0) : start])[-1]
    words = [word for word in all_words(clause) if word.text not in STOP_WORDS and not word.text[0].isdigit()]
    label = clause[words[-1].start : words[-1].end] if words else ""
    return Measurement(number, label, unit, quantity.value, note[start:end])

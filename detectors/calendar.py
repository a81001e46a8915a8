"""Finds the calendar days that a text names: "in March", "on 3 May 2024", "2025-03-03"."""

import re
from dataclasses import dataclass
from datetime import date

import numpy as np
import pendulum
from numpy.typing import NDArray

from whythread.detectors.encoder import Floats

_MONTHS = (
    r"january|январ[ьяе]|січ(?:ень|ня|ні)|stycz(?:eń|nia|niu)",
    r"february|феврал[ьяе]|лют(?:ий|ого|ому)|lut(?:y|ego|ym)",
    r"(?-i:March)|(?<=in )march|март[ае]?|берез(?:ень|ня|ні)|mar(?:zec|ca|cu)",
    r"april|апрел[ьяе]|квіт(?:ень|ня|ні)|kwie(?:cień|tnia|tniu)",
    r"(?:(?<=in )|(?<=of )|(?<=\d ))may|may(?= \d)|ма[йяе]|трав(?:ень|ня|ні)|maj[au]?",
    r"june|июн[ьяе]|черв(?:ень|ня|ні)|czerw(?:iec|ca|cu)",
    r"july|июл[ьяе]|лип(?:ень|ня|ні)|lip(?:iec|ca|cu)",
    r"august|август[ае]?|серп(?:ень|ня|ні)|sierp(?:ień|nia|niu)",
    r"september|сентябр[ьяе]|верес(?:ень|ня|ні)|wrze(?:sień|śnia|śniu)",
    r"october|октябр[ьяе]|жовт(?:ень|ня|ні)|październik[au]?",
    r"november|ноябр[ьяе]|листопад[аі]?|listopad(?:a|zie)?",
    r"december|декабр[ьяе]|груд(?:ень|ня|ні)|grud(?:zień|nia|niu)",
)
_MONTH = "|".join(f"(?P<m{number}>{words})" for number, words in enumerate(_MONTHS, 1))
_DAY = r"(?:[12]\d|3[01]|0?[1-9])"
_WRITTEN = re.compile(
    rf"\b(?:(?P<day>{_DAY})(?:st|nd|rd|th)?(?: of)? )?(?:{_MONTH})\b"
    rf"(?: (?P<day_after>{_DAY})(?:st|nd|rd|th)?\b)?(?:,? ?(?P<year>(?:19|20)\d\d)\b)?",
    re.IGNORECASE,
)
_ISO = re.compile(r"\b((?:19|20)\d\d)-(0[1-9]|1[0-2])-([0-3]\d)\b")
_YEAR = re.compile(r"\b(?:in|в|у|w) ((?:19|20)\d\d)\b", re.IGNORECASE)
# People tell of a thing in the days after it.
_DAYS_BEFORE, _DAYS_AFTER = 1, 7


@dataclass(frozen=True)
class Days:
    year: int | None = None
    month: int | None = None
    day: int | None = None

    def include(self, timestamps: Floats) -> NDArray[np.bool_]:
        """Which of these moments fall on the days, or just after."""
        days = (timestamps // 86_400).astype("datetime64[D]")
        first, last = (int(moment.astype("datetime64[Y]").astype(int)) + 1970 for moment in (days.min(), days.max()))
        within = np.zeros(len(days), bool)
        for year in [self.year] if self.year else range(first, last + 1):
            start, end = (np.datetime64(day.isoformat()) for day in self._in(year))
            within |= (days >= start - np.timedelta64(_DAYS_BEFORE, "D")) & (
                days <= end + np.timedelta64(_DAYS_AFTER, "D")
            )
        return within

    def next_from(self, today: date) -> date:
        """The first of the days, in the year named or else when they next come round."""
        start = self._in(self.year or today.year)[0]
        return start if self.year or start > today else self._in(today.year + 1)[0]

    def _in(self, year: int) -> tuple[date, date]:
        start = pendulum.date(year, self.month or 1, 1)
        if self.day:
            return start.add(days=self.day - 1), start.add(days=self.day - 1)
        return start, start.end_of("month" if self.month else "year")


def days_named(text: str) -> Days | None:
    if found := _ISO.search(text):
        return Days(*map(int, found.groups()))
    if found := _WRITTEN.search(text):
        month = next(number for number in range(1, 13) if found[f"m{number}"])
        return Days(int(found["year"] or 0) or None, month, int(found["day"] or found["day_after"] or 0) or None)
    found = _YEAR.search(text)
    return Days(int(found[1])) if found else None

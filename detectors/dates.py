"""Resolves words such as "yesterday" against the time at which they were said."""

import re
from datetime import date, datetime

import pendulum

from whythread.detectors.calendar import days_named
from whythread.detectors.quantities import SPELT

_NUMBERS = dict(enumerate(("an?|one", f"a couple of|пару|{SPELT[0]}", *SPELT[1:]), 1))
_UNITS = {
    "days": "days?|день|дня|дней|дні|днів|dzień|dni",
    "weeks": "weeks?|недел[юиье]|тиждень|тижн[іяв]+|tydzień|tygodni[eu]?",
    "months": "months?|месяц(?:а|ев|е)?|місяц[ьія]в?|miesiąc[eu]?|miesięcy",
    "years": "years?|года?|году|лет|рік|рок[иуі]в?|roku?|lata?",
}
_WEEKDAYS = (
    "monday|понедельник|понеділ(?:ок|ка)|poniedziałek",
    "tuesday|вторник|вівтор(?:ок|ка)|wtorek",
    "wednesday|среду|серед[уи]|środę",
    "thursday|четверг|четвер(?:га)?|czwartek",
    "friday|пятницу|п['’ʼ]ятниц[юі]|piątek",
    "saturday|субботу|субот[уи]|sobotę",
    "sunday|воскресенье|неділ[юі]|niedzielę",
)
_LAST = r"(?<!the )(?:last|прошл\w+|минул\w+|zeszł\w+|ubiegł\w+)"
_UNIT = "|".join(f"(?P<{unit}>{words})" for unit, words in _UNITS.items())
_COUNT = "|".join(f"(?P<n{number}>{words})" for number, words in _NUMBERS.items())
_DAY = "|".join(f"(?P<d{day}>{words})" for day, words in enumerate(_WEEKDAYS))


def _pattern(body: str) -> re.Pattern[str]:
    # "Since yesterday" and "yesterday's" date something else.
    return re.compile(rf"(?<!since )(?<!from )(?<!than )(?<!after )\b(?:{body})\b(?!['’]s)", re.IGNORECASE)


_TWO_DAYS = _pattern("(?:the )?day before yesterday|позавчера|позавчора|przedwczoraj")
_ONE_DAY = _pattern("yesterday|last night|вчера|[ву]чора|wczoraj")
# With no count, only a singular means one: "неделю назад", but not "years ago".
_SINGULAR = "day|week|month|year|день|неделю|месяц|год|тиждень|місяць|рік|dzień|tydzień|tygodniu|miesiącu?|roku?"
_SPAN = rf"(?:(?:(?P<digits>\d{{1,3}})|{_COUNT}) |(?=(?:{_SINGULAR})\b))(?:{_UNIT})"
_AGO = _pattern(rf"{_SPAN} (?:ago|назад|тому|temu)")
# "If it fails twice in a month" sets no date.
_IN = re.compile(
    rf"^(?:\w+ ){{0,2}}?(?<!twice )(?:in|after|через|za|po) {_SPAN}\b",
    re.IGNORECASE,
)
_NEXT = re.compile(rf"\b(?:next|следующ\w+|наступн\w+|przyszł\w+) (?:{_UNIT})\b", re.IGNORECASE)
_LAST_UNIT = _pattern(rf"{_LAST} (?:{_UNIT})")
_LAST_DAY = _pattern(rf"{_LAST} (?:{_DAY})")

_CLAUSE_BREAK = re.compile(
    r"[.!?;]\s|\n|\b(?:so|because|since|as|but|after|поэтому|потому|так что|бо|тому що|тож|więc|bo|ponieważ)\b",
    re.IGNORECASE,
)


def clause_around(text: str, name: str | None) -> str:
    """The clause that names a thing. In "it crashed yesterday, so we drop it", the day dates only the reason."""
    at = text.casefold().find(name.casefold()) if name else -1
    if at < 0:
        return ""
    start = max((gap.end() for gap in _CLAUSE_BREAK.finditer(text, 0, at)), default=0)
    end = _CLAUSE_BREAK.search(text, at)
    return text[start : end.start() if end else None]


def falls_due(condition: str, decided_on: date) -> date | None:
    """The day that a revisit condition names, such as "in September" or "in six months", if it names one."""
    if found := _IN.search(condition) or _NEXT.search(condition):
        return date.fromordinal(pendulum.instance(decided_on).add(**_span(found)).toordinal())
    days = days_named(condition)
    return date.fromordinal(days.next_from(decided_on).toordinal()) if days else None


def resolve(clause: str, said_at: datetime) -> datetime:
    """When the thing in `clause` happened: `said_at`, unless the clause dates it earlier."""
    moment = pendulum.instance(said_at)
    if _TWO_DAYS.search(clause):
        moment = moment.subtract(days=2)
    elif _ONE_DAY.search(clause):
        moment = moment.subtract(days=1)
    elif found := _AGO.search(clause) or _LAST_UNIT.search(clause):
        moment = moment.subtract(**_span(found))
    elif found := _LAST_DAY.search(clause):
        day = next(day for day in range(7) if found[f"d{day}"])
        moment = moment.subtract(days=(moment.weekday() - day - 1) % 7 + 1)
    return datetime.fromtimestamp(moment.timestamp(), said_at.tzinfo)


def _span(found: re.Match[str]) -> dict[str, int]:
    said = {name: words for name, words in found.groupdict().items() if words}
    count = int(said.get("digits", 0)) or next((number for number in _NUMBERS if f"n{number}" in said), 1)
    return {unit: count for unit in _UNITS if unit in said}

"""WhatsApp's exported chat, in Android's and iOS's layouts. It names no time zone, so times are taken as UTC."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from whythread.api.importers.source import Format, Hints, Item, Source, each, message
from whythread.threads.digests import digest
from whythread.threads.errors import InvalidInput
from whythread.threads.requests import ChatMessage

_INVISIBLE = str.maketrans("\u202f\u00a0", "  ", "\ufeff\u200f\u202a\u202c\u2068\u2069")
_MARK = "\u200e"
_STAMP = re.compile(
    r"\u200e?(?P<ios>\[)?(?P<date>(\d{1,4})[./-] ?(\d{1,2})[./-] ?(\d{1,4}))\.?(?: ?[гр]\.)?,? (?:à |um |klo )?"
    r"(?P<hour>\d{1,2})[:.](?P<minute>\d\d)(?:[:.](?P<second>\d\d))?"
    r" ?(?:(?P<half>[AaPp])\.? ?[Mm]\.?)?(?(ios)\] | [-–] )"
)
_NOT_SAID = re.compile(
    r"<[^<>]+>|\S+\.\w{2,4} \([^()]+\)|[^:]{1,30}: https://maps\.google\.com/\?q=[\d.,-]+|null"
    r"|(?:this message was|you) deleted(?: this message)?\.?|missed (?:voice|video) call|live location shared"
    r"|(?:diese nachricht wurde|du hast diese nachricht) gelöscht\.?|live-standort wird geteilt\.?"
    r"|(?:данное сообщение удалено|вы удалили данное сообщение|це повідомлення видалено)\.?"
    r"|(?:ta wiadomość została usunięta)\.?"
    r"|(?:se eliminó|eliminaste) este mensaje\.?|ubicación en tiempo real compartida",
    re.IGNORECASE,
)
# Where the year, the month and the day stand in a date.
_ORDERS = {"day": ((2, 1, 0), (0, 2, 1)), "month": ((2, 0, 1), (0, 1, 2))}


@dataclass
class _Entry:
    line: int
    stamp: re.Match[str]
    text: str

    def time(self, order: tuple[int, int, int]) -> datetime:
        year, month, day = (int(self.stamp[3 + place]) for place in order)
        hour = int(self.stamp["hour"])
        if half := self.stamp["half"]:
            hour = hour % 12 + 12 * (half in "Pp")
        clock = (hour, int(self.stamp["minute"]), int(self.stamp["second"] or 0))
        return datetime(year + 2000 * (year < 100), month, day, *clock, tzinfo=UTC)


def _recognises(source: Source) -> bool:
    stamps = (_STAMP.match(line.translate(_INVISIBLE).strip()) for line in source.head.splitlines()[:10])
    # An ISO date in brackets with no comma is a plain transcript's.
    return any(stamp and not re.match(r"\[\d{4}-\d\d-\d\d \d", stamp[0]) for stamp in stamps)


def _read(source: Source, hints: Hints) -> Iterator[Item]:
    entries: list[_Entry] = []
    for number, line in enumerate((line.translate(_INVISIBLE) for line in source.lines()), 1):
        if stamp := _STAMP.match(line.lstrip()):
            entries.append(_Entry(number, stamp, line.lstrip()[stamp.end() :].rstrip()))
        elif entries:
            entries[-1].text += f"\n{line.rstrip()}"
    order, said_before = _order(source, entries, hints), Counter[object]()

    def convert(entry: _Entry) -> list[Any]:
        time, (speaker, text) = entry.time(order), _speech(entry)
        key = (time.replace(second=0), speaker, text)
        said_before[key] += 1
        # The chat has no id, and its file's name and first line change between exports. Its messages' contents do not.
        return message(
            ChatMessage, conversation=chat, id=digest(key, said_before[key])[:12], speaker=speaker, time=time, text=text
        )

    chat = f"whatsapp {digest(next((_speech(entry) for entry in entries if _speech(entry)[1]), ''))[:6]}"
    return each(((f"line {entry.line}", entry) for entry in entries), convert)


def _speech(entry: _Entry) -> tuple[str, str]:
    """The speaker and their words. A notice, or a stand-in for media, has no words."""
    speaker, colon, text = entry.text.partition(":")
    text = text.removeprefix(" ")
    # On iOS the mark before a text says that WhatsApp wrote it.
    if (
        not colon
        or len(speaker) > 60
        or re.search('["“«„\n]', speaker)
        or (entry.stamp["ios"] and text.startswith(_MARK))
    ):
        return "", ""
    first, _, caption = text.replace(_MARK, "").strip().partition("\n")
    said = caption if _NOT_SAID.fullmatch(first) else text
    return speaker.replace(_MARK, "").strip("~ "), re.sub(
        rf"{_MARK}(?:<[^<>]+>|\w+ omitted)$", "", said.strip()
    ).replace(_MARK, "").strip()


def _order(source: Source, entries: list[_Entry], hints: Hints) -> tuple[int, int, int]:
    """Settled for the whole file: by which order its dates allow, and where both do, never by a guess."""
    year_first = any(len(entry.stamp[3]) == 4 for entry in entries)
    orders = {name: options[year_first] for name, options in _ORDERS.items()}
    if hints.date_order:
        return orders[hints.date_order]
    faults = {
        name: sum(not 1 <= int(entry.stamp[3 + order[1]]) <= 12 for entry in entries) for name, order in orders.items()
    }
    unclear = next(
        (entry for entry in entries if len({int(entry.stamp[3 + order[1]]) for order in orders.values()}) > 1), None
    )
    if faults["day"] == faults["month"] and unclear and not year_first:
        raise InvalidInput(
            f"{source.name} line {unclear.line}: in {unclear.stamp['date']} the day or the month could come first; "
            "pass --day-first or --month-first"
        )
    return orders["day" if faults["day"] < faults["month"] else "month"]


FORMAT = Format("WhatsApp", _recognises, _read)

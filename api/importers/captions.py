"""WebVTT and SRT. Each cue is a message: the detector reads across messages, so a sentence may span them."""

import html
import re
from collections.abc import Iterator
from datetime import timedelta
from pathlib import PurePath
from typing import Any

from whythread.api.importers.source import Format, Hints, Item, Source, each, message
from whythread.threads.digests import digest

_TIMING = re.compile(r"^\s*(?:(\d{1,3}):)?(\d\d?):(\d\d?)[.,]\d{1,3} *--> *\d", re.MULTILINE)
_VOICE = re.compile(r"<v(?:\.[^\s>]*)? +([^>]+)>")
_NAMED = re.compile(r"([^\W\d][^:.,!?\n]{0,40}(?:[.,] [^:.,!?\n]{1,25})?): +")


def _read(source: Source, hints: Hints) -> Iterator[Item]:
    cues = list(_cues(source.lines()))
    conversation, speaker = (
        f"{PurePath(source.name).stem[:80]}-{digest([cue[1] for _, cue in cues[:1]])[:6]}",
        "Speaker",
    )

    def convert(cue: tuple[int, list[str]]) -> list[Any]:
        nonlocal speaker
        number, (timing, *lines) = cue
        marked = " ".join(line.strip() for line in lines)
        text = html.unescape(re.sub(r"</?[a-z\d][^<>]*>|\{\\[^}]*\}", "", marked)).strip()
        if voice := _VOICE.search(marked):
            speaker = html.unescape(voice[1])
        elif (named := _NAMED.match(text)) and len(named[1].split()) <= 4:
            speaker, text = named[1], text[named.end() :]
        start = _TIMING.match(timing)
        if start is None:
            raise ValueError("the cue's time cannot be read")
        offset = timedelta(hours=int(start[1] or 0), minutes=int(start[2]), seconds=int(start[3]))
        return message(
            conversation=conversation, id=number, speaker=speaker, time=hints.date and hints.date + offset, text=text
        )

    return each(cues, convert)


def _cues(lines: list[str]) -> Iterator[tuple[str, tuple[int, list[str]]]]:
    """A cue's text runs from its timing to the next blank line."""
    starts = [place for place, line in enumerate(lines) if "-->" in line]
    for number, (start, stop) in enumerate(zip(starts, [*starts[1:], len(lines)], strict=False), 1):
        block = "\n".join(line.strip() for line in lines[start + 1 : stop]).strip("\n").partition("\n\n")
        own = block[0].split("\n")
        if not block[1] and stop < len(lines) and lines[stop - 1].strip() and (len(own) == 1 or own[-1].isdigit()):
            own.pop()  # It is the next cue's name.
        yield f"line {start + 1}", (number, [lines[start], *own])


FORMAT = Format(
    "WebVTT and SRT", lambda source: source.head.startswith("WEBVTT") or bool(_TIMING.search(source.head[:2000])), _read
)

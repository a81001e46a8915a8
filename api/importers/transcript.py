"""A plain transcript: `Name: text`, with other lines continuing the message before. A date on a line starts a chat."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import PurePath

from whythread.api.importers.source import Format, Hints, Item, Source, each, message
from whythread.threads.digests import digest
from whythread.threads.errors import InvalidInput

_ASSISTANTS = {
    "assistant",
    "ai",
    "claude",
    "chatgpt",
    "gpt",
    "copilot",
    "gemini",
    "bot",
    "ассистент",
    "асистент",
    "asystent",
}

_STAMP = r"(?:\[?(?P<day>\d{4}-\d\d-\d\d)?[T ]?(?P<clock>\d\d?:\d\d(?::\d\d)?)?(?P<zone>Z|[+-]\d\d:\d\d)?\]?\s+(?:- )?)"
_TURN = re.compile(
    rf"{_STAMP}?\**(?P<name>[^\W\d_][\w.'’-]{{0,30}}(?: [\w.'’()-]{{1,30}}){{0,3}})\**\s?[:：]\**(?:\s+|$)"
)
_DATE_LINE = re.compile(r"[#=\- \[]*(?:[Dd]ate: )?(\d{4}-\d\d-\d\d)[#=\- \]]*")
# What people write before a colon inside a message.
_LABELS = re.compile(
    r"(?:note|notes|reason|why|decision|update|summary|example|error|warning|pros?|cons?|todo|ps|p\.s\.|edit|tl;?dr"
    r"|(?:option|step|plan) \w+|решение|причина|итог|рішення|decyzja|powód|uwaga)",
    re.IGNORECASE,
)


@dataclass
class _Turn:
    line: int
    name: str
    day: str | None
    clock: str
    lines: list[str] = field(default_factory=list)


def has_an_assistant(text: str) -> bool:
    """Whatever the form of its time stamps."""
    turns = (_TURN.match(re.sub(r"^\[[^\]]*\] ", "", line.strip())) for line in text.splitlines())
    return any(turn and turn["name"].casefold() in _ASSISTANTS for turn in turns)


def _recognises(source: Source) -> bool:
    if source.head[:1] == "{" or re.match(r'\[\s*["{\[\]]', source.head) or "\x00" in source.head:
        return False
    lines = [line for line in source.lines(strict=False) if line.strip() and not _DATE_LINE.fullmatch(line.strip())]
    return any(_TURN.match(line.strip()) for line in lines[:5])


def _read(source: Source, hints: Hints) -> Iterator[Item]:
    turns = _turns(source.lines())
    if not turns:
        raise InvalidInput(f"{source.name} has no line that starts with a name and a colon")
    opening = f"{PurePath(source.name).stem[:80]}-{digest(turns[0].name, turns[0].lines[0])[:6]}"
    said_before: Counter[tuple[str | None, str, str]] = Counter()

    def convert(turn: _Turn) -> list[Item]:
        text = "\n".join(turn.lines).strip()
        day = turn.day or (hints.date.date().isoformat() if hints.date and turn.clock else None)
        said_before[turn.day, turn.name, text] += 1
        return [
            *message(
                conversation=f"{opening} {turn.day}" if turn.day else opening,
                # By content, so that a transcript that has grown adds only what is new.
                id=digest(turn.name, text, said_before[turn.day, turn.name, text])[:12],
                speaker=turn.name,
                role="assistant" if turn.name.casefold() in _ASSISTANTS else "user",
                time=f"{day}T{turn.clock or '12:00'}" if day else hints.date,
                text=text,
            )
        ]

    return each(((f"line {turn.line}", turn) for turn in turns), convert)


def _turns(lines: list[str]) -> list[_Turn]:
    starts = [_TURN.match(line.strip()) for line in lines]
    names = Counter(found["name"] for found in starts if found)
    turns: list[_Turn] = []
    day, clock, fenced = None, "", False
    for number, (line, found) in enumerate(zip(lines, starts, strict=True), 1):
        if not fenced and (dated := _DATE_LINE.fullmatch(line.strip())):
            day, clock = dated[1], ""
        elif not fenced and found and (not turns or _is_speaker(found, names)):
            day = found["day"] or day
            clock = found["clock"].zfill(5) + (found["zone"] or "") if found["clock"] else clock
            turns.append(_Turn(number, found["name"], day, clock, [line.strip()[found.end() :]]))
        elif turns:
            turns[-1].lines.append(line.rstrip())
        fenced ^= line.count("```") % 2 == 1
    return turns


def _is_speaker(found: re.Match[str], names: Counter[str]) -> bool:
    """ "Here is the plan:" and "Reason:" go on with a message. A name is capitalised throughout, or comes back."""
    name = found["name"]
    if found["clock"]:
        return True
    if _LABELS.fullmatch(name):
        return False
    has_text = found.end() < len(found.string)
    return names[name] > 1 or (has_text and (" " not in name or all(not word[0].islower() for word in name.split())))


FORMAT = Format("a `Name: text` transcript", _recognises, _read)

"""A Claude Code transcript, with its tool calls."""

import json
import re
from collections.abc import Iterator
from pathlib import PurePath

from whythread.api import claude_code
from whythread.api.importers.source import Format, Hints, Item, Skipped, Source, each, message, numbered


def _recognises(source: Source) -> bool:
    is_a_line = re.search(
        r'^\{.*"type": ?"(?:user|assistant|summary|file-history-snapshot)"', source.head, re.MULTILINE
    )
    return bool(is_a_line) and source.head[0] == "{" and source.is_json_with("sessionId|uuid|leafUuid")


def _read(source: Source, hints: Hints) -> Iterator[Item]:
    skipped: list[Skipped] = []

    def lines() -> Iterator[claude_code.Json]:
        for place, line in source.json_lines():
            try:
                record = json.loads(line)
            except (ValueError, RecursionError):
                skipped.append(Skipped(place, "not valid JSON"))
                continue
            if (
                isinstance(record, dict)
                and "message" in record
                and record.get("type") not in ("user", "assistant", "system")
            ):
                skipped.append(Skipped(place, "a message of a type that is not known"))
            yield record

    said = (one for turn in claude_code.turns(lines(), PurePath(source.name).stem) for one in turn.messages)
    yield from each(numbered("message", said), lambda one: message(**one | {"time": one["time"] or hints.date}))
    yield from skipped


FORMAT = Format("Claude Code", _recognises, _read)

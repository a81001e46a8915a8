"""Our own messages: as JSON, which is the body of `POST messages` or its list alone, or as JSON Lines."""

import json
import re
from collections.abc import Iterator

from whythread.api.importers.source import Format, Hints, Item, Source, each, numbered
from whythread.threads.errors import InvalidInput
from whythread.threads.requests import NewMessage, parse

_OUR_KEYS = re.compile(r'"(?:conversation|speaker)"\s*:')


def _is_lines(source: Source) -> bool:
    lines = [line.strip() for line in source.head.split("\n")[:5] if line.strip()]
    whole = [line for line in lines if line[0] == "{" and line[-1] == "}" and _OUR_KEYS.search(line)]
    return source.head.startswith("{") and any(not re.search(r'"messages"\s*:\s*\[', line) for line in whole)


def _is_document(source: Source) -> bool:
    is_empty = re.fullmatch(r'\{\s*"messages"\s*:\s*\[\s*\]\s*\}\s*|\[\s*\]\s*', source.head)
    return bool(is_empty or (source.head[:1] in ("[", "{") and _OUR_KEYS.search(source.head)))


def _read_lines(source: Source, hints: Hints) -> Iterator[Item]:
    return each(source.json_lines(), lambda line: [_dated(NewMessage.model_validate(json.loads(line)), hints)])


def _read_document(source: Source, hints: Hints) -> Iterator[Item]:
    """Like the route, it takes all of the messages or none."""
    for place, record in numbered("message", source.json_items("item" if source.head[0] == "[" else "messages.item")):
        try:
            yield _dated(parse(NewMessage, record), hints)
        except InvalidInput as error:
            raise InvalidInput(f"{source.name} {place}: {error}; nothing was stored") from None


def _dated(message: NewMessage, hints: Hints) -> NewMessage:
    return message if message.time else message.model_copy(update={"time": hints.date})


LINES = Format("whythread JSON Lines", _is_lines, _read_lines)
DOCUMENT = Format("whythread JSON", _is_document, _read_document)

"""Telegram Desktop's `result.json`: one chat, or a whole account. Ids are unique only in a chat."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any, Literal

import ijson

from whythread.api.importers.source import Format, Hints, InSpace, Item, Loose, Source, each, message
from whythread.threads import chats
from whythread.threads.digests import digest
from whythread.threads.requests import ChatMessage

_CHATS = ("", "chats.list.item.", "left_chats.list.item.")
_HEADER = {f"{chat}{key}": key for chat in _CHATS for key in ("name", "type", "id")}
_MESSAGES = {f"{chat}messages.item" for chat in _CHATS}


class _Message(Loose):
    id: str | None = None
    type: Literal["message", "service", "unsupported"] = "message"
    date: str | None = None
    date_unixtime: int | None = None
    from_id: str | None = None
    forwarded_from: str | None = None
    text: str | list[str | dict[str, Any]] = ""


def _recognises(source: Source) -> bool:
    is_an_account = source.is_json_with("personal_information|chats", "about|list")
    return source.head[0] == "{" and (
        is_an_account or source.is_json_with("messages", "date_unixtime|from_id|text_entities|from")
    )


def _read(source: Source, hints: Hints) -> Iterator[Item]:
    last: object = None
    for chat, number, record in _records(source):
        is_a_group = "group" in str(chat.get("type")) and isinstance(chat.get("id"), int)
        name = (
            chats.telegram_space(chat["id"])
            if is_a_group
            else f"telegram-personal-{chat.get('id') or digest(chat)[:8]}"
        )
        if chat is not last:
            last = chat
            yield InSpace(name)
        # Outside a supergroup, every member numbers the messages differently, the bot too.
        prefix = "" if "supergroup" in str(chat.get("type")) else "exported-"
        place = f"chat {chat.get('name') or chat.get('id')}, message {number}"
        yield from each([(place, (record, name, prefix))], lambda given: _convert(*given, hints))


def _convert(record: Any, chat: str, prefix: str, hints: Hints) -> list[Any]:
    said = _Message.model_validate(record)
    text = said.text if isinstance(said.text, str) else "".join(map(_piece, said.text))
    if said.type != "message" or not text.strip():
        return []
    time = datetime.fromtimestamp(said.date_unixtime, UTC) if said.date_unixtime else said.date or hints.date
    speaker = record.get("from") or "Deleted account"
    return message(
        ChatMessage,
        conversation=chat,
        id=prefix + (said.id or digest(speaker, str(time), text)[:12]),
        speaker=speaker,
        person=said.from_id,
        time=time,
        text=f"Forwarded from {said.forwarded_from or 'someone'}:\n{text}" if "forwarded_from" in record else text,
    )


def _piece(piece: str | dict[str, Any]) -> str:
    if isinstance(piece, str):
        return piece
    text = str(piece.get("text", ""))
    asides = {"pre": f"\n```\n{text}\n```\n", "blockquote": "\n> " + text.replace("\n", "\n> ") + "\n"}
    return asides.get(str(piece.get("type")), text)


def _records(source: Source) -> Iterator[tuple[dict[str, Any], int, Any]]:
    """Each message with its chat's header, built one at a time: a single chat can be hundreds of megabytes."""
    chat: dict[str, Any] = {}
    builder, number = None, 0
    for prefix, event, value in source.json_events():
        if prefix in _MESSAGES and builder is None:
            builder, number = ijson.ObjectBuilder(), number + 1
        if builder:
            builder.event(event, value)
            if prefix in _MESSAGES and event not in ("start_map", "start_array", "map_key"):
                yield chat, number, builder.value
                builder = None
        elif prefix in _HEADER:
            chat[_HEADER[prefix]] = value
        elif event == "start_map" and f"{prefix}." in _CHATS:
            chat, number = {}, 0


FORMAT = Format("Telegram", _recognises, _read)

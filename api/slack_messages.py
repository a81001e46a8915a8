"""Slack's messages as ours. The bot and the importer share this, so both store a message alike."""

import re
from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from typing import Any

from pydantic import BaseModel

from whythread.threads.requests import ChatMessage

_SPEECH = (None, "thread_broadcast", "file_share", "me_message", "bot_message")
_MARKUP = re.compile(r"<([@#!]?)([^<>|]*)(?:\|([^<>]*))?>")


class _Message(BaseModel):
    ts: str
    subtype: str | None = None
    thread_ts: str | None = None
    user: str | None = None
    username: str | None = None
    bot_id: str | None = None
    user_profile: dict[str, Any] | None = None
    text: str | None = None


def heard(record: object, channel: str, name_for: Callable[[str], str | None]) -> list[ChatMessage]:
    """Nothing for a join, a topic change and the like."""
    said = _Message.model_validate(record)
    if said.subtype not in _SPEECH or not (said.text or "").strip():
        return []
    speaker = (
        (said.user and name_for(said.user)) or name_of({"profile": said.user_profile}) or said.username or said.user
    )
    message = ChatMessage(
        conversation=chat_of(channel),
        id=said.ts,
        reply_to=said.thread_ts if said.thread_ts != said.ts else None,
        speaker=speaker or "Bot",
        person=said.user,
        role="assistant" if said.bot_id else "user",
        time=datetime.fromtimestamp(float(said.ts), UTC),
        text=plain(said.text or "", name_for),
    )
    return [message]


def chat_of(channel: str) -> str:
    return f"slack {channel}"


def name_of(user: Mapping[str, Any]) -> str | None:
    return next(iter(names_of(user)), None)


def names_of(user: Mapping[str, Any]) -> list[str]:
    profile = user.get("profile") or {}
    return list(
        filter(None, (profile.get("display_name"), profile.get("real_name"), user.get("real_name"), user.get("name")))
    )


def plain(text: str, name_for: Callable[[str], str | None]) -> str:
    def unwrap(found: re.Match[str]) -> str:
        mark, target, label = found.groups()
        if mark == "@":
            return f"@{label or name_for(target) or target}"
        if mark:
            return f"#{label or target}" if mark == "#" else label or f"@{target}"
        return f"{label} ({target})" if label and label not in target else label or target

    return _MARKUP.sub(unwrap, text).replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")

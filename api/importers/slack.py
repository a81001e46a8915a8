"""A Slack export: a folder for each channel with a file for each day, beside `users.json` and `channels.json`."""

import functools
import json
from collections.abc import Iterator
from importlib.resources.abc import Traversable
from typing import Any

from whythread.api import slack_messages
from whythread.api.importers.source import Format, Hints, InSpace, Item, Source, each, numbered
from whythread.threads import chats


def _read(source: Source, hints: Hints) -> Iterator[Item]:
    folder = source.folders[-1].name if source.folders else "channel"
    root = source.folders[-2] if len(source.folders) > 1 else None
    users = _listed(root, "users.json")
    names = {user.get("id", ""): slack_messages.name_of(user) for user in users}
    channel, is_private = _channel(root, folder)
    team = next((user["team_id"] for user in users if user.get("team_id") and not user.get("is_stranger")), None)
    if is_private and not hints.private:
        return
    if team or is_private:
        yield InSpace(chats.slack_space(team or "export", channel if is_private else None), is_private)
    records = numbered("message", source.json_items("item"))
    yield from each(records, lambda record: slack_messages.heard(record, channel, lambda user: names.get(user)))


def _channel(root: Traversable | None, folder: str) -> tuple[str, bool]:
    """Its id, and whether it is private. Where the export lists its public channels, every other one is."""
    for name in ("channels.json", "groups.json", "mpims.json", "dms.json"):
        for channel in _listed(root, name):
            if folder in (channel.get("name"), channel.get("id")):
                return channel.get("id", folder), name != "channels.json" or bool(channel.get("is_private"))
    return folder, bool(_listed(root, "channels.json"))


def _listed(root: Traversable | None, name: str) -> list[dict[str, Any]]:
    return _parsed((root / name).read_bytes()) if root and (root / name).is_file() else []


@functools.lru_cache(8)
def _parsed(content: bytes) -> list[dict[str, Any]]:
    try:
        return [one for one in json.loads(content) if isinstance(one, dict)]
    except (ValueError, TypeError):
        return []


FORMAT = Format("Slack", lambda source: source.head[0] == "[" and source.is_json_with("ts", "text"), _read)

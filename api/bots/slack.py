"""The Slack bot, in Socket Mode. An event is acknowledged once it is on disk, and answered after that."""

import logging
import queue
import threading
from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial
from typing import Any

from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError
from slack_sdk.http_retry.builtin_handlers import RateLimitErrorRetryHandler
from slack_sdk.socket_mode import SocketModeClient
from slack_sdk.socket_mode.client import BaseSocketModeClient
from slack_sdk.socket_mode.request import SocketModeRequest
from slack_sdk.socket_mode.response import SocketModeResponse

from whythread.api import slack_messages
from whythread.api.bots.core import Member, Room
from whythread.threads import chats
from whythread.threads.errors import Unavailable
from whythread.threads.scope import Core

log = logging.getLogger(__name__)

Json = dict[str, Any]
Work = Callable[[], None]

_LOOKUP_SECONDS = 1


class SlackBot:
    def __init__(self, core: Core, token: str, app_token: str, api_url: str, *, private: bool) -> None:
        self._core, self._app_token, self._private = core, app_token, private
        self._web = WebClient(token, base_url=api_url)
        self._web.retry_handlers.append(RateLimitErrorRetryHandler(max_retry_count=10))
        # Slack allows three seconds for an acknowledgement, so a look-up before one gets no retry and little time.
        self._quick = WebClient(token, base_url=api_url, timeout=_LOOKUP_SECONDS, retry_handlers=[])
        self._names: dict[str, str | None] = {}
        self._work: queue.Queue[Work] = queue.Queue()

    def run(self, stopping: threading.Event) -> None:
        # One listener at a time, so that a message and its edit are stored in order.
        socket = SocketModeClient(self._app_token, web_client=self._web, concurrency=1)
        socket.socket_mode_request_listeners.append(self._receive)
        try:
            identity = self._web.auth_test()
            self._team, self._self = identity["team_id"], identity["user_id"]
            socket.connect()
            while not stopping.is_set():
                self._do_next()
        except SlackApiError as error:
            raise Unavailable(f"Slack refused a token: {error.response['error']}") from None
        except OSError as error:
            raise Unavailable(f"Slack cannot be reached: {error}") from None
        finally:
            socket.close()

    def _receive(self, socket: BaseSocketModeClient, request: SocketModeRequest) -> None:
        """If storing fails, nothing is acknowledged, and Slack sends the event again."""
        work = (
            self._command(request.payload)
            if request.type == "slash_commands"
            else self._event(request.payload.get("event", {}))
        )
        socket.send_socket_mode_response(SocketModeResponse(request.envelope_id))
        if work:
            self._work.put(work)

    def _do_next(self) -> None:
        try:
            self._work.get(timeout=0.2)()
        except queue.Empty:
            return
        except (Unavailable, OSError) as error:
            log.warning("an answer was not given: %s", error)

    def _event(self, event: Json) -> Work | None:
        if event.get("type") == "member_left_channel":
            return partial(self._left_channel, event["channel"], event["user"])
        if event.get("type") == "user_change":
            return partial(self._left_workspace, event["user"]) if event["user"].get("deleted") else None
        said = event.get("message", event)
        kind, channel = event.get("channel_type"), event.get("channel", "")
        room = self._room(channel, said.get("user"), said.get("thread_ts"), is_public=kind in ("channel", "C"))
        if room is None:
            return None
        if event.get("type") == "member_joined_channel":
            return room.greet if event["user"] == self._self else None
        if event.get("subtype") == "message_deleted" or said.get("subtype") == "tombstone":
            id_ = event.get("deleted_ts") or said["ts"]
            room.delete(id_)
            return room.catch_up
        if event.get("type") == "message" and said.get("user") != self._self:
            for message in slack_messages.heard(said, channel, self._name):
                return partial(room.respond, message, room.store(message))
        return None

    def _command(self, payload: Json) -> Work:
        def answer() -> None:
            channel, user = payload["channel_id"], payload["user_id"]
            if room := self._room(channel, user, None, is_public=self._is_public(channel)):
                room.command(
                    payload["command"].lstrip("/"),
                    slack_messages.plain(payload.get("text", ""), self._name).strip(),
                    payload["trigger_id"],
                    self._member(user),
                )

        return answer

    def _left_channel(self, channel: str, user: str) -> None:
        """The public channels share a space, so to leave one of them is not to leave the group."""
        if not self._is_public(channel) and (room := self._room(channel, None, None, is_public=False)):
            room.note_leaving(self._member(user), datetime.now(UTC).date())

    def _left_workspace(self, user: Json) -> None:
        """The event names no channel, so we speak in the general one, or else the first that we are in."""
        try:
            joined = self._web.users_conversations(types="public_channel", exclude_archived=True)["channels"]
        except SlackApiError as error:
            raise Unavailable(f"Slack refused to list our channels: {error.response['error']}") from None
        for channel in sorted(joined, key=lambda channel: not channel.get("is_general"))[:1]:
            if room := self._room(channel["id"], None, None, is_public=True):
                room.note_leaving(Member(user["id"], slack_messages.names_of(user)), datetime.now(UTC).date())

    def _is_public(self, channel: str) -> bool:
        try:
            about = self._web.conversations_info(channel=channel)["channel"]
        except SlackApiError as error:
            if (cause := error.response["error"]) in ("channel_not_found", "missing_scope"):
                return False  # Slack hides only private ones.
            raise Unavailable(f"Slack would not say whether {channel} is public: {cause}") from None
        return not (about.get("is_private") or about.get("is_im"))

    def _member(self, user: str) -> Member:
        try:
            return Member(user, slack_messages.names_of(self._web.users_info(user=user)["user"]))
        except SlackApiError:
            return Member(user)

    def _room(self, channel: str, user: str | None, thread: str | None, *, is_public: bool) -> Room | None:
        if not channel or not (is_public or self._private):
            return None
        space, who = chats.slack_space(self._team, None if is_public else channel), (user and self._name(user)) or user
        return Room.of(
            self._core, space, slack_messages.chat_of(channel), who or "Someone", _Channel(self._web, channel, thread)
        )

    def _name(self, user: str) -> str | None:
        if user not in self._names:
            try:
                self._names[user] = slack_messages.name_of(self._quick.users_info(user=user)["user"])
            except (SlackApiError, OSError):
                return None
        return self._names[user]


class _Channel:
    def __init__(self, web: WebClient, channel: str, thread: str | None) -> None:
        self._web, self._channel, self._thread = web, channel, thread

    def say(self, text: str) -> None:
        escaped = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
        plain: Json = {
            "mrkdwn": False,
            "link_names": False,
            "parse": "none",
            "unfurl_links": False,
            "unfurl_media": False,
        }
        self._try(
            lambda: self._web.chat_postMessage(channel=self._channel, thread_ts=self._thread, text=escaped, **plain)
        )

    def react(self, message: str) -> None:
        self._try(lambda: self._web.reactions_add(channel=self._channel, timestamp=message, name="writing_hand"))

    def is_admin(self, member: str) -> bool:
        try:
            return bool(self._web.users_info(user=member)["user"].get("is_admin"))
        except SlackApiError:
            return False

    def _try(self, request: Callable[[], object]) -> None:
        try:
            request()
        except SlackApiError as error:
            if error.response["error"] != "already_reacted":
                log.warning("Slack refused: %s", error.response["error"])

"""The Telegram bot, by long polling. An update is confirmed only after it has been dealt with."""

import asyncio
import logging
import re
import threading
from collections.abc import Callable, Coroutine, Iterator
from datetime import datetime, timedelta
from functools import partial
from typing import Any, TypeVar

import telegram
from telegram.error import (
    BadRequest,
    ChatMigrated,
    Conflict,
    Forbidden,
    InvalidToken,
    NetworkError,
    RetryAfter,
)

from whythread.api.bots.core import COMMANDS, Member, Room
from whythread.threads import chats
from whythread.threads.errors import Unavailable
from whythread.threads.requests import ChatMessage
from whythread.threads.scope import Core

T = TypeVar("T")

log = logging.getLogger(__name__)

_POLL_SECONDS, _PAUSE_SECONDS, _MESSAGE_CHARS = 25, 3, 2000
_UPDATES = ("message", "edited_message", "my_chat_member", "chat_member")
# Telegram turns these into a mention or a command even in plain text.
_LIVE = re.compile(r"(?<!\w)([@/])(?=\w)")


def run(core: Core, token: str, api_url: str, stopping: threading.Event) -> None:
    with asyncio.Runner() as runner:
        line = _Line(runner, telegram.Bot(token, base_url=f"{api_url.rstrip('/')}/bot"), stopping)
        try:
            line.call(line.bot.initialize)
            line.call(lambda: line.bot.set_my_commands(list(COMMANDS.items())))
            if not line.bot.can_read_all_group_messages:
                log.warning(
                    "privacy mode is on, so the bot sees only commands; turn it off with @BotFather's /setprivacy"
                )
            _poll(core, line)
        except InvalidToken:
            raise Unavailable("Telegram refused the token; ask @BotFather for the current one") from None
        except Conflict:
            raise Unavailable("another program, or a webhook, is taking this bot's updates") from None
        except _Stopped:
            return
        finally:
            runner.run(line.bot.shutdown())


class _Stopped(Exception):
    pass


class _Line:
    def __init__(self, runner: asyncio.Runner, bot: telegram.Bot, stopping: threading.Event) -> None:
        self.bot, self._runner, self.stopping = bot, runner, stopping

    def call(self, request: Callable[[], Coroutine[Any, Any, T]]) -> T:
        """Waits out rate limits and outages."""
        while not self.stopping.is_set():
            try:
                return self._runner.run(request())
            except RetryAfter as limit:
                wait = limit.retry_after
                self.stopping.wait(wait.total_seconds() if isinstance(wait, timedelta) else wait)
            except BadRequest:
                raise
            except NetworkError as error:
                log.warning("Telegram cannot be reached (%s); trying again", type(error).__name__)
                self.stopping.wait(_PAUSE_SECONDS)
        raise _Stopped


class _Chat:
    def __init__(self, line: _Line, chat: int, topic: int | None) -> None:
        self._line, self._chat, self._topic = line, chat, topic

    def say(self, text: str) -> None:
        inert = "\n".join(_LIVE.sub("\\1\u2060", line) if line.startswith(">") else line for line in text.split("\n"))
        quiet = telegram.LinkPreviewOptions(is_disabled=True)
        self._try(
            lambda: self._line.bot.send_message(
                self._chat, inert[:_MESSAGE_CHARS], message_thread_id=self._topic, link_preview_options=quiet
            )
        )

    def react(self, message: str) -> None:
        if message.isdigit():
            self._try(lambda: self._line.bot.set_message_reaction(self._chat, int(message), "✍"))

    def is_admin(self, member: str) -> bool:
        try:
            found = self._line.call(
                lambda: self._line.bot.get_chat_member(self._chat, int(member.removeprefix("user")))
            )
        except (BadRequest, Forbidden):
            return False
        return found.status in ("creator", "administrator")

    def _try(self, request: Callable[[], Coroutine[Any, Any, object]]) -> None:
        try:
            self._line.call(request)
        except (
            BadRequest,
            Forbidden,
            ChatMigrated,
        ) as error:  # The chat allows no reactions, or has muted or removed us.
            log.warning("Telegram refused: %s", error.message)


def _poll(core: Core, line: _Line) -> None:
    offset = None
    while True:
        for update in line.call(partial(line.bot.get_updates, offset, timeout=_POLL_SECONDS, allowed_updates=_UPDATES)):
            try:
                _handle(core, line, update)
            except Unavailable as error:  # The store is full or busy. Telegram keeps the update, and gives it again.
                log.warning("the update waits: %s", error)
                line.stopping.wait(_PAUSE_SECONDS)
                break
            except ValueError as error:
                log.warning("update %s was skipped (%s)", update.update_id, type(error).__name__)
            offset = update.update_id + 1


def _handle(core: Core, line: _Line, update: telegram.Update) -> None:
    chat, said, user = update.effective_chat, update.effective_message, update.effective_user
    if chat is None:
        return
    space = f"telegram-user-{chat.id}" if chat.type == chat.PRIVATE else chats.telegram_space(chat.id)
    topic = said.message_thread_id if said and said.is_topic_message else None
    room = Room.of(core, space, space, user.full_name if user else "Someone", _Chat(line, chat.id, topic))
    if update.my_chat_member and update.my_chat_member.new_chat_member.status in ("member", "administrator"):
        room.greet()
    for leaver, at in _leavers(update):
        room.note_leaving(_member(leaver), at.date())
    text = said and (said.text or said.caption)
    if not said or not text:
        return
    if command := re.fullmatch(r"/(\w+)(?:@(\w+))?(?:\s+(.*))?", text, re.DOTALL):
        is_ours = (
            command[2].casefold() == line.bot.username.casefold()
            if command[2]
            else command[1] in (*COMMANDS, "start", "help")
        )
        if is_ours:
            sender = _member(user) if user and not said.sender_chat else None
            room.command(command[1], (command[3] or "").strip(), str(said.id), sender)
        return
    message = ChatMessage(
        conversation=space,
        id=str(said.id),
        speaker=room.scope.who,
        person=_member(user).id if user else None,
        time=said.date,
        text=f"Forwarded from someone:\n{text}" if said.forward_origin else _with_asides(said, text),
    )
    room.respond(message, room.store(message))


def _member(user: telegram.User) -> Member:
    return Member(f"user{user.id}", [user.full_name, *([f"@{user.username}"] if user.username else [])])


def _leavers(update: telegram.Update) -> Iterator[tuple[telegram.User, datetime]]:
    """A large group posts no notice of it, and tells only a bot that is an admin."""
    if update.message and update.message.left_chat_member:
        yield update.message.left_chat_member, update.message.date
    if update.chat_member and update.chat_member.new_chat_member.status in ("left", "kicked"):
        yield update.chat_member.new_chat_member.user, update.chat_member.date


def _with_asides(said: telegram.Message, text: str) -> str:
    """Telegram keeps quotes and code blocks as entities. They get the marks by which the detector sets them aside."""
    for entity, part in said.parse_entities(["blockquote", "expandable_blockquote", "pre"]).items():
        marked = f"\n```\n{part}\n```\n" if entity.type == "pre" else "\n> " + part.replace("\n", "\n> ") + "\n"
        text = text.replace(part, marked, 1)
    return text

"""Cuts a group chat into conversations, and names its space. Bots and importers share both rules."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from whythread.storage.transaction import Transaction
from whythread.threads.requests import ChatMessage, NewMessage

GAP = timedelta(hours=3)


def telegram_space(chat_id: int) -> str:
    """A group's id is negative for the Bot API, and a supergroup's starts with -100. An export has neither mark."""
    return f"telegram-{abs(chat_id) - 10**12 if chat_id < -(10**12) else abs(chat_id)}"


def slack_space(team: str, private_channel: str | None = None) -> str:
    return f"slack-{team}-{private_channel}" if private_channel else f"slack-{team}"


def places(transaction: Transaction, messages: Sequence[NewMessage]) -> list[dict[str, Any]]:
    """Where each chat message goes: where it is already, to its reply thread, or after a gap to a new conversation."""
    from_chats = [message for message in messages if isinstance(message, ChatMessage)]
    known = {
        (chat, old.id): old.conversation
        for chat in {message.conversation for message in from_chats}
        for old in transaction.messages.in_chat(chat, [m.id for m in from_chats if m.conversation == chat]).values()
    }
    latest: dict[str, tuple[datetime | None, str]] = {}

    def place(message: ChatMessage) -> dict[str, Any]:
        chat = message.conversation
        if message.reply_to:
            conversation = known.setdefault((chat, message.id), f"{chat} thread {message.reply_to}")
        else:
            if chat not in latest and message.time and (last := transaction.messages.last_in_chat(chat, message.time)):
                latest[chat] = (last.time, last.conversation)
            time, running = latest.get(chat, (None, ""))
            goes_on = running and (not time or not message.time or abs(message.time - time) <= GAP)
            conversation = known.setdefault((chat, message.id), running if goes_on else f"{chat} {message.id}")
            latest[chat] = (message.time, conversation)
        return {"conversation": conversation, "chat": chat, "reply_to": message.reply_to}

    return [place(message) if isinstance(message, ChatMessage) else {} for message in messages]

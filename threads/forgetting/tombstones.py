"""What a space knows of what it has forgotten: salted digests, enough to know it again and keep it out."""

import functools
import hashlib
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, TypeVar, cast

from pydantic import BaseModel

from whythread.detectors import names
from whythread.storage.transaction import Transaction
from whythread.threads.requests import NewMessage

T = TypeVar("T")

MASK = "[forgotten]"
# These fields hold a source's ids, which have to stay apart from each other.
_IDS = {"id", "conversation", "conversations", "message", "chat", "reply_to", "person"}
# These hold our own words, which a person may share: Claude, Day, Read.
_OURS = {"kind", "status", "state", "role", "origin", "detector", "period", "do", "claude", "auto_apply", "on_leave"}
_OURS |= {"batch", "fault", "time", "now", "started_at"}


class Tombstones:
    def __init__(self, salt: str | None, of_people: Collection[str] = ()) -> None:
        self.salt, self.of_people = salt or "", frozenset(of_people)
        self._knows = functools.lru_cache(50_000)(lambda form, key: self.digest(form, key) in self.of_people)

    @classmethod
    def of(cls, transaction: Transaction) -> "Tombstones":
        salt = transaction.space.salt
        return cls(salt, transaction.erasure.tombstones_of_people() if salt else ())

    def digest(self, *parts: str) -> str:
        return hashlib.blake2b(
            "\0".join(parts).encode(errors="replace"), key=self.salt.encode(), digest_size=10
        ).hexdigest()

    def of_message(self, conversation: str, id_: str) -> set[str]:
        """By its ids as they are and as they are masked, since a person in them may be forgotten before or after."""
        masked = (self._mask_id(conversation), self._mask_id(id_))
        return {self.digest("message", conversation, id_), self.digest("message", *masked)}

    def is_forgotten(self, speaker: str, person: str | None = None) -> bool:
        """A namesake is told apart where the source gave both of them an id."""
        key = names.speaker_key(speaker)
        if person:
            return self._knows("person", person) or self._knows("speaker with no id", key)
        return self._knows("speaker", key)

    def admitted(self, transaction: Transaction, messages: Sequence[NewMessage]) -> Sequence[NewMessage]:
        """Less those that were forgotten or are a forgotten person's, and with such a person's name masked."""
        if not self.salt:
            return messages
        digests = [self.of_message(message.conversation, message.id) for message in messages]
        buried = transaction.erasure.tombstones_among(digest for own in digests for digest in own)
        return [
            self.masked(message)
            for message, own in zip(messages, digests, strict=True)
            if own.isdisjoint(buried) and not self.is_forgotten(message.speaker, message.person)
        ]

    def buried_events(self, transaction: Transaction, ids: Iterable[str]) -> set[str]:
        digests = {self.digest("event", id_): id_ for id_ in ids} if self.salt else {}
        return {digests[digest] for digest in transaction.erasure.tombstones_among(digests)}

    def masked(self, value: T, field: str = "") -> T:
        """A text, a request, a record or plain data, with no forgotten name left in it."""
        return cast("T", self._masked(value, field)) if self.of_people else value

    def _masked(self, value: Any, field: str) -> Any:
        if field in _OURS:
            return value
        match value:
            case str():
                return self._mask_id(value) if field in _IDS else self._mask_text(value)
            case BaseModel():
                fields = ((name, self._masked(old, name), old) for name, old in vars(value).items())
                changed = {name: new for name, new, old in fields if new != old}
                return value.model_copy(update=changed) if changed else value
            case Mapping() if field == "input":  # A tool's, whose keys are not ours.
                return {self._mask_text(key): self._masked(inner, field) for key, inner in value.items()}
            case Mapping():
                return {key: self._masked(inner, key) for key, inner in value.items()}
            case list() | tuple():
                return type(value)(self._masked(inner, field) for inner in value)
        return value

    def _mask_text(self, text: str) -> str:
        pieces, position = list[str](), 0
        for start, end in names.find(text, self._knows):
            between = text[position:start]
            if text[start - 1 : end + 1] != MASK:
                pieces += [] if pieces and between == " " else [between, MASK]
                position = end
        return "".join(pieces) + text[position:]

    def _mask_id(self, id_: str) -> str:
        for start, end in reversed(list(names.find(id_, self._knows, in_prose=False))):
            id_ = f"{id_[:start]}x{self.digest('id', id_[start:end])[:8]}{id_[end:]}"
        return id_

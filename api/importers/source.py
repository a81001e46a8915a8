"""What an importer is given, and what it gives back."""

import contextlib
import json
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from importlib.resources.abc import Traversable
from types import SimpleNamespace
from typing import Any, Literal, TypeVar

import charset_normalizer
import ijson
from pydantic import BaseModel, ConfigDict, ValidationError

from whythread.threads.documents import Written
from whythread.threads.errors import InvalidInput, describe
from whythread.threads.requests import Midday, NewMessage, Request

T = TypeVar("T")

_HEAD_BYTES = 256 * 1024


class Hints(Request):
    """What the user says that a file does not."""

    date: Midday | None = None
    date_order: Literal["day", "month"] | None = None
    # Whether a chat goes to the space that its bot would use, and whether private channels are read.
    own_spaces: bool = False
    private: bool = False


@dataclass(frozen=True)
class Skipped:
    place: str
    cause: str


@dataclass(frozen=True)
class InSpace:
    """What follows in this file belongs to a space by the bots' rule. A private channel's always goes there."""

    name: str
    private: bool = False


Item = NewMessage | Skipped | InSpace | Written


class Loose(BaseModel):
    """A record of another program's format: fields that we do not use are ignored."""

    model_config = ConfigDict(coerce_numbers_to_str=True, defer_build=True)


@dataclass(frozen=True)
class Source:
    """One file, on disk or in a zip. It can be read more than once."""

    name: str
    path: Traversable
    # The folders around it, the nearest last.
    folders: tuple[Traversable, ...] = ()

    @cached_property
    def head(self) -> str:
        """The start of the file, enough to recognise its format."""
        with self.path.open("rb") as file:
            start = file.read(_HEAD_BYTES)
        return start.decode(json.detect_encoding(start), "ignore").replace("\r\n", "\n").replace("\r", "\n").lstrip()

    def is_json_with(self, *keys: str) -> bool:
        return self.head[:1] in ("[", "{") and all(re.search(rf'"(?:{key})"\s*:', self.head) for key in keys)

    def lines(self, *, strict: bool = True) -> list[str]:
        content = self.path.read_bytes()
        try:
            text: object = content.decode(self._encoding)  # A guess can take a short UTF-8 text for something else.
        except UnicodeDecodeError:
            text = charset_normalizer.from_bytes(content).best()
        if text is None and strict:
            raise InvalidInput(f"{self.name} is not a text file")
        return str(text or "").removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").split("\n")

    def json_items(self, prefix: str) -> Iterator[Any]:
        """Streams the values at an ijson prefix, such as `item` for those of a top-level array."""
        with self._as_json() as file:
            yield from ijson.items(file, prefix, use_float=True)

    def json_events(self) -> Iterator[tuple[str, str, Any]]:
        with self._as_json() as file:
            yield from ijson.parse(file, use_float=True)

    @contextlib.contextmanager
    def _as_json(self) -> Iterator[object]:
        with self.path.open("r", encoding=self._encoding) as file:
            try:
                yield SimpleNamespace(read=lambda size: file.read(size).encode())
            except (ijson.JSONError, UnicodeError, RecursionError) as error:
                cause = re.split(r"\\n|\n", str(error).removeprefix("b'"))[0].rstrip(".")
                raise InvalidInput(
                    f"{self.name} is not valid JSON, or is cut short ({cause}); nothing was stored"
                ) from None

    def json_lines(self) -> Iterator[tuple[str, str]]:
        """Streams the lines that are not blank, each with its place."""
        with self.path.open("r", encoding=self._encoding, errors="surrogateescape") as file:
            yield from ((f"line {number}", line) for number, line in enumerate(file, 1) if line.strip())

    @cached_property
    def _encoding(self) -> str:
        with self.path.open("rb") as file:
            return json.detect_encoding(file.read(4))


@dataclass(frozen=True)
class Format:
    name: str
    recognises: Callable[[Source], bool]
    read: Callable[[Source, Hints], Iterable[Item]]


def each(records: Iterable[tuple[str, T]], convert: Callable[[T], Iterable[Item]]) -> Iterator[Item]:
    """Convert records, given with their places. A bad one is skipped, and never stops the rest."""
    for place, record in records:
        try:
            items = list(convert(record))
        except ValidationError as error:
            yield Skipped(place, describe(error.errors()))
        except (ValueError, OverflowError, RecursionError) as error:
            yield Skipped(place, str(error))
        else:
            yield from (Skipped(f"{place}, {i.place}", i.cause) if isinstance(i, Skipped) else i for i in items)


def numbered(noun: str, records: Iterable[T]) -> Iterator[tuple[str, T]]:
    return ((f"{noun} {number}", record) for number, record in enumerate(records, 1))


def message(kind: type[NewMessage] = NewMessage, /, **fields: Any) -> list[NewMessage]:
    """The message, or nothing where it has neither text nor tool calls."""
    return [kind(**fields)] if fields["text"].strip() or fields.get("tool_calls") else []

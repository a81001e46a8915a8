"""Cuts lists into pages, and reads their cursors."""

import base64
import json
from collections.abc import Callable, Iterable
from typing import TypeVar

from whythread.threads import views
from whythread.threads.errors import InvalidInput
from whythread.threads.requests import Paging

T = TypeVar("T")
V = TypeVar("V")
Place = tuple[float, float, str]


def paged(items: Iterable[T], paging: Paging, place_of: Callable[[T], Place], view: Callable[[T], V]) -> views.Page[V]:
    """The cursor is the last item's place, so that what is added meanwhile shifts no page."""
    placed = sorted(((place_of(item), item) for item in items), key=lambda pair: pair[0])
    if paging.cursor:
        last = _read_cursor(paging.cursor)
        placed = [pair for pair in placed if pair[0] > last]
    page = placed[: paging.limit]
    cursor = base64.urlsafe_b64encode(json.dumps(page[-1][0]).encode()).decode() if len(placed) > len(page) else None
    return views.Page(items=[view(item) for _, item in page], next=cursor)


def numbered_cursor(paging: Paging) -> int | None:
    if paging.cursor is not None and not is_number(paging.cursor):
        raise _bad_cursor()
    return int(paging.cursor) if paging.cursor else None


def is_number(text: str) -> bool:
    return text.isascii() and text.isdigit() and len(text) < 10


def _read_cursor(cursor: str) -> Place:
    try:
        first, second, id_ = json.loads(base64.urlsafe_b64decode(cursor))
        return float(first), float(second), str(id_)
    except (ValueError, TypeError):
        raise _bad_cursor() from None


def _bad_cursor() -> InvalidInput:
    return InvalidInput("cursor: not one that this list gave; pass the `next` of the page before")

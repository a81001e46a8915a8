"""The types of the verbs' arguments."""

from collections.abc import Callable, Mapping, Sequence
from datetime import date
from typing import Any, Literal, TypedDict, TypeVar

from whythread.detectors.findings import Kind
from whythread.threads import limits
from whythread.threads.views import OnLeave, Page, SuggestionKind

T = TypeVar("T")

When = date | str
SuggestionStatus = Literal["pending", "accepted", "declined", "outdated"]


class EventFields(TypedDict, total=False):
    kind: Kind
    topic: str | None
    thread: str | None
    choice: str | None
    rationale: str | None
    rejected: Sequence[Mapping[str, Any]]
    revisit_if: str | None
    aliases: Sequence[str]
    failed: bool | None
    supersedes: Sequence[str]
    depends_on: Sequence[str]
    outcome_of: Sequence[str]
    relates_to: Sequence[str]
    happened_at: When | None
    author: str | None


class RecordFields(EventFields, total=False):
    evidence: Sequence[Mapping[str, Any]]
    infer: bool


class EditFields(EventFields, total=False):
    statement: str
    status: Literal["active", "retracted"]
    confirmed: Literal[True]


class EventFilters(TypedDict, total=False):
    thread: str | None
    as_of: When | None
    kind: Kind | None
    author: str | None
    status: Literal["active", "superseded", "retracted"] | None


class RecallOptions(TypedDict, total=False):
    limit: int
    max_chars: int
    as_of: When | None
    exclude: Sequence[str]


class PreferenceFields(TypedDict, total=False):
    auto_apply: Sequence[SuggestionKind]
    focus: str | None
    leave_alone: Sequence[str]
    dream_after_messages: int | None
    dream_after_task: bool
    keep_messages_days: int | None
    on_leave: OnLeave


class ForgetOptions(TypedDict, total=False):
    aliases: Sequence[str]
    conversation: str | None
    message: str | None
    thread: str | None
    space: str | None
    preview: bool


def every(page: Callable[[dict[str, Any]], Page[T]], most: int | None = None) -> list[T]:
    """The items of all pages, or the first `most`. `page` takes the paging fields."""
    items: list[T] = []
    cursor = None
    while most is None or len(items) < most:
        found = page({"limit": min(most or limits.PAGE, limits.PAGE), "cursor": cursor})
        items += found.items
        if not (cursor := found.next):
            break
    return items[:most]

"""What callers send. Validation refuses what is wrong, and masks secrets in the rest."""

import re
from datetime import UTC, date, datetime, time
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationError,
    model_validator,
)

from whythread.detectors.findings import Kind, Role
from whythread.detectors.secrets import MASK, is_secret, mask
from whythread.threads import limits
from whythread.threads.context import without_context
from whythread.threads.errors import InvalidInput, describe
from whythread.threads.views import KeyRole, OnLeave, SuggestionKind

R = TypeVar("R", bound=BaseModel)

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_ISO_TIME = re.compile(r"\d{4}-\d\d-\d\d(?:[T ].+)?")


def parse(kind: type[R], fields: object) -> R:
    try:
        return kind.model_validate(fields)
    except ValidationError as error:
        raise InvalidInput(describe(error.errors())) from None


def option_from(written: str) -> dict[str, str]:
    """As a person types one: `MongoDB: the joins are painful`."""
    option, _, reason = written.partition(": ")
    return {"option": option, "reason": reason}


def space_name(name: str) -> str:
    if not 0 < len(name) <= 100 or not name.isprintable() or "/" in name or name != name.strip(". "):
        raise InvalidInput("a space's name has 1 to 100 printable characters, no slash, and no dot or space at an end")
    return name


def _storable(value: object) -> object:
    return _UNSTORABLE.sub("\ufffd", value) if isinstance(value, str) else value


def _moment(value: object, *, day_at: time) -> datetime:
    """A time with no zone is taken as UTC."""
    try:
        if isinstance(value, str) and _ISO_TIME.fullmatch(value):
            value = date.fromisoformat(value) if len(value) == 10 else datetime.fromisoformat(value)
        if isinstance(value, date) and 1900 <= value.year < 9000:
            given = value if isinstance(value, datetime) else datetime.combine(value, day_at)
            utc = given.astimezone(UTC) if given.tzinfo else given
            return datetime.combine(utc.date(), utc.time(), UTC)
    except ValueError:
        pass
    raise ValueError("expected an ISO 8601 time, such as 2025-03-03T09:12:00Z")


def _masked(value: Any, depth: int = 0) -> Any:
    if depth > limits.NESTING:
        raise ValueError(f"nested more than {limits.NESTING} levels deep")
    if isinstance(value, dict):
        return {
            _masked(str(key)): MASK if is_secret(str(key), inner) else _masked(inner, depth + 1)
            for key, inner in value.items()
        }
    if isinstance(value, list | tuple):
        return [_masked(inner, depth + 1) for inner in value]
    return value if isinstance(value, int | float | None) else mask(_UNSTORABLE.sub("\ufffd", str(value)))


def _trimmed(longest: int, shortest: int = 1) -> StringConstraints:
    return StringConstraints(strip_whitespace=True, min_length=shortest, max_length=longest)


_STORABLE, _MASKED = BeforeValidator(_storable), AfterValidator(mask)

Id = Annotated[str, StringConstraints(min_length=1, max_length=limits.NAME_CHARS), _STORABLE]
Name = Annotated[str, _trimmed(limits.NAME_CHARS), _STORABLE, _MASKED]
Text = Annotated[str, _trimmed(limits.FIELD_CHARS), _STORABLE, _MASKED]
OptionalText = Annotated[Text | None, BeforeValidator(lambda value: None if str(value).strip() == "" else value)]
Said = Annotated[
    str, StringConstraints(max_length=limits.MESSAGE_CHARS), _STORABLE, AfterValidator(without_context), _MASKED
]
Query = Annotated[str, _STORABLE]
SpaceName = Annotated[str, AfterValidator(space_name)]
Ids = Annotated[list[Id], Field(max_length=limits.LIST_ITEMS)]
Names = Annotated[list[Name], Field(max_length=limits.LIST_ITEMS)]
# A date alone means the end of that day: what was decided on it counts.
Until = Annotated[datetime, BeforeValidator(lambda value: _moment(value, day_at=time.max))]
# A date alone means its noon, which is that date in nearly every time zone.
Midday = Annotated[datetime, BeforeValidator(lambda value: _moment(value, day_at=time(12)))]


class Request(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True, defer_build=True)


class NewToolCall(Request):
    name: Name
    input: Annotated[Any, AfterValidator(lambda value: _masked(value))] = None
    error: Said | None = None


class NewMessage(Request):
    conversation: Id
    id: Id
    speaker: Name
    person: Id | None = Field(None, description="The speaker's stable id at the source, where there is one.")
    role: Role = "user"
    time: Midday | None = Field(
        None, description="Without one, the message's events are undated and supersede nothing."
    )
    text: Said
    tool_calls: list[NewToolCall] | None = None


class ChatMessage(NewMessage):
    """From a group chat, which has no conversations of its own: `conversation` names the chat until `chats` cuts it."""

    reply_to: Id | None = None


class NewMessages(Request):
    messages: Annotated[list[NewMessage], Field(max_length=limits.MESSAGES_PER_BATCH)]


class NewOption(Request):
    option: Name
    reason: OptionalText = None
    aliases: Names = []


class NewEvidence(Request):
    conversation: Id
    message: Id
    speaker: Name | None = None
    quote: Text


class EventFields(Request):
    kind: Kind = "decision"
    topic: Name | None = Field(None, description="A thread's title. The thread is opened if there is none.")
    thread: Id | None = None
    choice: OptionalText = None
    rationale: OptionalText = None
    rejected: Annotated[list[NewOption], Field(max_length=limits.LIST_ITEMS)] = []
    revisit_if: OptionalText = None
    aliases: Names = Field([], description="Other names for the topic or the choice.")
    failed: bool | None = Field(None, description="For an attempt or an outcome: whether it turned out badly.")
    supersedes: Ids = []
    depends_on: Ids = []
    outcome_of: Ids = []
    relates_to: Ids = []
    happened_at: Midday | None = None
    author: Name | None = None

    @model_validator(mode="after")
    def _one_thread(self) -> Self:
        if self.topic and self.thread:
            raise ValueError("give either topic or thread, not both")
        return self


class NewEvent(EventFields):
    statement: Text
    evidence: Annotated[list[NewEvidence], Field(max_length=limits.LIST_ITEMS)] = []
    infer: bool = Field(False, description="Read the fields that are not given out of the statement.")


class EventEdit(EventFields):
    """Only the fields that are given change."""

    version: int
    statement: Text | None = None
    status: Literal["active", "retracted"] | None = None
    confirmed: Literal[True] | None = None


class NewThread(Request):
    title: Name


class ThreadEdit(Request):
    version: int
    title: Name | None = None
    status: Literal["open", "closed"] | None = None


class Merge(Request):
    version: int
    into: Id


class Split(Request):
    version: int
    events: Annotated[Ids, Field(min_length=1)]
    title: Name


class Paging(Request):
    limit: int = Field(50, ge=1, le=limits.PAGE)
    cursor: Id | None = None


class ThreadFilter(Paging):
    status: Literal["candidate", "open", "dormant", "closed", "merged"] | None = None


class EventFilter(Paging):
    thread: Id | None = None
    as_of: Until | None = None
    kind: Kind | None = None
    author: Id | None = None
    status: Literal["active", "superseded", "retracted"] | None = None


class ChangeFilter(Paging):
    batch: Id | None = None


class AsOf(Request):
    as_of: Until | None = None


class Question(AsOf):
    query: Query
    limit: int = Field(10, ge=1, le=limits.PAGE)
    max_chars: int = Field(limits.USUAL_CONTEXT_CHARS, ge=0, le=limits.CONTEXT_CHARS)
    exclude: list[Id] = Field([], description="Events to leave out of the context, because the model has seen them.")


class JointQuestion(Question):
    spaces: Annotated[list[SpaceName], Field(min_length=1, max_length=limits.SPACES_PER_RECALL)] | None = Field(
        None, description="By default, all that the key can see."
    )


class Proposal(Request):
    text: Query
    judge: bool = Field(False, description="Have Claude judge the shortlist. It must be on.")


class RereadRequest(Request):
    conversations: list[Id] | None = Field(None, description="By default, all.")


class DreamRequest(Request):
    now: Midday | None = None
    dry_run: bool = False


class SuggestionFilter(Paging):
    status: Literal["pending", "accepted", "declined", "outdated"] | None = None


class Numbers(Request):
    numbers: Annotated[list[int], Field(min_length=1, max_length=limits.LIST_ITEMS)]


class PreferencesEdit(Request):
    """Only the fields that are given change."""

    version: int
    auto_apply: list[SuggestionKind] = Field([], description="The kinds of suggestion to apply without asking.")
    focus: OptionalText = Field(None, description="What suggestions to rank first.")
    leave_alone: Names = Field([], description="Threads, words, or kinds of suggestion for the dream to keep off.")
    dream_after_messages: int | None = Field(None, ge=1, le=10**9)
    dream_after_task: bool = False
    keep_messages_days: int | None = Field(
        None, ge=1, le=36_500, description="The age at which a dream forgets messages that nothing quotes."
    )
    on_leave: OnLeave = Field("keep", description="What a bot does when a member leaves its group.")


class Forget(Request):
    """Name one thing: a person, a conversation, a message with its conversation, a thread, or the space."""

    person: Name | None = Field(None, description="A speaker's name, or their id at the source.")
    aliases: Names = Field([], description="The person's other names and handles.")
    conversation: Id | None = None
    message: Id | None = None
    thread: Id | None = None
    space: Id | None = Field(None, description="The space's own name, to destroy all of it.")
    preview: bool = Field(False, description="Say what would go, and change nothing.")

    @model_validator(mode="after")
    def _one_thing(self) -> Self:
        if self.message and not self.conversation:
            raise ValueError("a message is named with its conversation")
        if sum(map(bool, (self.person, self.conversation, self.thread, self.space))) != 1:
            raise ValueError("name one thing to forget: a person, conversation, message, thread or space")
        if self.aliases and not self.person:
            raise ValueError("aliases are a person's")
        return self


class Readmit(Request):
    person: Name


class NewKey(Request):
    name: Name
    roles: Annotated[dict[SpaceName, KeyRole], Field(min_length=1)]

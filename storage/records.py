"""What is stored, as immutable values. `tables` gives each its table."""

from datetime import date, datetime
from typing import Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict
from sqlalchemy import JSON
from sqlmodel import Field, SQLModel


def _many() -> Any:
    return Field((), sa_type=JSON)


class Part(BaseModel):
    model_config = ConfigDict(frozen=True)


class RejectedOption(Part):
    option: str
    reason: str | None = None
    aliases: tuple[str, ...] = ()


class Evidence(Part):
    conversation: str
    message: str
    speaker: str
    quote: str


class ToolCall(Part):
    name: str
    input: Any = None
    error: str | None = None


class Entry(Part):
    """One record's part in a change. `before` is None where the change made it, and `after` where it removed it."""

    kind: str
    id: str
    before: dict[str, Any] | None
    after: dict[str, Any] | None


class Record(SQLModel):
    model_config = ConfigDict(frozen=True)  # type: ignore[assignment]

    def but(self, **fields: Any) -> Self:
        return self.model_copy(update=fields)


class SpaceRecord(Record):
    space: str = Field(primary_key=True)
    # Changes when rows are replaced wholesale, so that whatever a process remembers of the space is known to be stale.
    epoch: str
    created_at: datetime
    encoder: str | None = None
    revision: int = 0
    passage_revision: int = 0
    last_message: int = 0
    last_change: int = 0
    # Why Claude could not be asked, and when to try again.
    claude_problem: str | None = None
    claude_retry_at: datetime | None = None
    task_ended_at: datetime | None = None
    # Keys the digests of what was forgotten. None until something is.
    salt: str | None = None


class KeyRecord(Record):
    """A revoked key stays, since the history names it."""

    id: str = Field(primary_key=True)
    name: str = Field(unique=True)
    digest: str = Field(unique=True)
    roles: dict[str, str] = Field(sa_type=JSON)
    created_at: datetime
    revoked_at: datetime | None = None


class MessageRecord(Record):
    number: int = Field(0, primary_key=True)
    conversation: str
    id: str
    # For a message from a group chat: the chat, and the message that opens its reply thread, if it is in one.
    chat: str | None = None
    reply_to: str | None = None
    speaker: str
    person: str | None = None
    role: str
    time: datetime
    undated: bool = False
    text: str
    tool_calls: tuple[ToolCall, ...] = _many()
    version: int = 1
    removed: bool = False
    # The window whose core holds this message has yet to be read.
    pending: bool = True
    # Why the message was set aside unread.
    fault: str | None = None
    received_at: datetime
    # None until it is queued for Claude. Then: "due", "for batch", "sent", "read" or "failed".
    claude: str | None = None
    # Claude is not to read it for lessons: it has, or only a connected assistant read it for decisions.
    noted: bool = False
    # Some of its conversation was forgotten, so what was found in it stands: a new reading would know less.
    sealed: bool = False


class ChangeRecord(Record):
    number: int = Field(0, primary_key=True)
    at: datetime
    who: str
    key: str | None = None
    source: str
    action: str
    batch: str | None = None
    reverts: int | None = None
    entries: tuple[Entry, ...] = _many()


class ErrandRecord(Record):
    """A question that is out with a model. `ticket` holds what is needed to use the answer."""

    id: str = Field(primary_key=True)
    kind: str
    batch: str | None = None
    ticket: dict[str, Any] = Field(sa_type=JSON)
    estimated_tokens: int = 0


class LessonRecord(Record):
    """What Claude noted in one conversation, to be weighed against the others."""

    id: str = Field(primary_key=True)
    text: str
    evidence: tuple[Evidence, ...] = _many()
    weighed: bool = False


class UsageRecord(Record):
    day: date = Field(primary_key=True)
    model: str = Field(primary_key=True)
    calls: int = 0
    input: int = 0
    output: int = 0
    cache_read: int = 0
    cache_written: int = 0
    dropped: int = 0


class DreamRecord(Record):
    number: int = Field(primary_key=True)
    started_at: datetime
    # The moment that it took for the present, and the revision and message that it had seen the space up to.
    now: datetime
    revision: int
    last_message: int
    status: str
    report: dict[str, Any] = Field(sa_type=JSON)


class Entity(Record):
    """A versioned record. A removed one keeps its row, so that other processes learn of the removal."""

    entity: ClassVar[str]

    id: str = Field(primary_key=True)
    version: int = 0
    revision: int = 0
    removed: bool = False


class ThreadRecord(Entity):
    entity = "thread"

    title: str
    # A person gave the title, so detection leaves it alone.
    named: bool = False
    # "open", "closed" or "merged" where a person said so. Otherwise the status follows from the events.
    state: str | None = None
    merged_into: str | None = None
    dormant_at: datetime | None = None
    created_at: datetime


class EventRecord(Entity):
    entity = "event"

    thread: str
    kind: str
    statement: str
    subject: str | None = None
    choice: str | None = None
    rationale: str | None = None
    rejected: tuple[RejectedOption, ...] = _many()
    revisit_if: str | None = None
    aliases: tuple[str, ...] = _many()
    failed: bool | None = None
    supersedes: tuple[str, ...] = _many()
    depends_on: tuple[str, ...] = _many()
    outcome_of: tuple[str, ...] = _many()
    relates_to: tuple[str, ...] = _many()
    happened_at: datetime
    undated: bool = False
    recorded_at: datetime
    restated_at: datetime | None = None
    author: str | None = None
    evidence: tuple[Evidence, ...] = _many()
    origin: str
    confidence: float = 1.0
    # The chance, from its wording, that it replaces something: kept for older chats that arrive later.
    replaces: float = 0.0
    confirmed: bool = True
    retracted: bool = False
    # A person has edited it, so detection leaves it alone.
    corrected: bool = False


class SightingRecord(Entity):
    """Ties a message to an event: as its `origin`, a `retelling` of it, or a `mention` of its topic."""

    entity = "sighting"

    event: str
    role: str
    conversation: str
    message: str
    at: datetime
    detector: str
    # Of the finding, to tell whether a new reading says anything new.
    digest: str = ""
    evidence: tuple[Evidence, ...] = _many()


class SummaryRecord(Entity):
    entity = "summary"

    thread: str
    period: str
    first_day: date
    last_day: date
    text: str
    covers: tuple[str, ...] = _many()
    origin: str
    # Of what it was written from, to tell whether it needs writing again.
    digest: str


class Grounds(Part):
    """Words that a suggestion rests on: a message's, or those of an event that was recorded without one."""

    quote: str
    speaker: str | None = None
    conversation: str | None = None
    message: str | None = None
    event: str | None = None


class SuggestionRecord(Entity):
    """Its id comes from what it is about, so that the same thing is never suggested twice."""

    entity = "suggestion"

    kind: str
    # "queued" ones wait for room among the "pending", and get their number then.
    status: str = "queued"
    number: int = 0
    text: str
    weight: float
    evidence: tuple[Grounds, ...] = _many()
    conversations: tuple[str, ...] = _many()
    out_of: int = 0
    cause: dict[str, str] | None = Field(None, sa_type=JSON)
    # What accepting does, and a digest of each event as it was when that was worked out.
    action: dict[str, Any] = Field(sa_type=JSON)
    rests_on: dict[str, str] = Field(sa_type=JSON)
    # For a pattern: how to count it again, and the last message that had arrived when it was accepted.
    pattern: dict[str, str] | None = Field(None, sa_type=JSON)
    accepted_after: int | None = None


class PreferencesRecord(Entity):
    entity = "preferences"

    values: dict[str, Any] = Field(sa_type=JSON)


ENTITIES: dict[str, type[Entity]] = {
    kind.entity: kind
    for kind in (ThreadRecord, EventRecord, SightingRecord, SummaryRecord, SuggestionRecord, PreferencesRecord)
}

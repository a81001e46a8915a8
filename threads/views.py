"""What callers get back, through every door."""

from datetime import date, datetime
from typing import Any, Generic, Literal, TypeVar

from pydantic import BaseModel, ConfigDict

from whythread.detectors.findings import Kind, Role

T = TypeVar("T")

EventStatus = Literal["active", "superseded", "retracted"]
ThreadStatus = Literal["candidate", "open", "dormant", "closed", "merged"]
SuggestionKind = Literal[
    "merge_events",
    "merge_threads",
    "rehome",
    "link",
    "contradiction",
    "stale_premise",
    "revisit",
    "open_question",
    "failing_tool",
    "repeated_correction",
    "repeated_explanation",
    "reoffered",
    "lesson",
]
KeyRole = Literal["read", "write", "review", "admin"]
OnLeave = Literal["keep", "ask", "forget"]
Period = Literal["day", "week", "month", "year"]


class View(BaseModel):
    model_config = ConfigDict(frozen=True, from_attributes=True, defer_build=True)


class Page(View, Generic[T]):
    items: list[T]
    next: str | None


class RejectedOption(View):
    option: str
    reason: str | None


class Evidence(View):
    conversation: str
    message: str
    speaker: str
    quote: str


class Event(View):
    id: str
    thread: str
    kind: Kind
    status: EventStatus
    version: int
    statement: str
    choice: str | None
    rationale: str | None
    rejected: list[RejectedOption]
    revisit_if: str | None
    failed: bool | None
    supersedes: list[str]
    superseded_by: list[str]
    depends_on: list[str]
    outcome_of: list[str]
    relates_to: list[str]
    happened_at: datetime
    undated: bool
    recorded_at: datetime
    restated_at: datetime | None
    author: str | None
    origin: str
    confidence: float
    confirmed: bool
    evidence: list[Evidence]


class RuledOut(View):
    event: str
    option: str
    reason: str | None


class Summary(View):
    id: str
    period: Period
    first_day: date
    last_day: date
    text: str
    covers: list[str]


class Thread(View):
    id: str
    title: str
    status: ThreadStatus
    version: int
    holds: list[str]
    event_count: int
    first_at: datetime
    last_at: datetime
    merged_into: str | None


class Timeline(Thread):
    """A thread with everything on it, oldest first."""

    ruled_out: list[RuledOut]
    events: list[Event]
    summaries: list[Summary]


class Message(View):
    conversation: str
    id: str
    speaker: str
    role: Role
    time: datetime
    undated: bool
    text: str


class Recall(View):
    answered: bool
    events: list[Event]
    passages: list[Message]
    context: str
    in_context: list[str]


class EventInSpace(Event):
    space: str


class MessageInSpace(Message):
    space: str


class JointRecall(View):
    """A recall over several spaces."""

    answered: bool
    events: list[EventInSpace]
    passages: list[MessageInSpace]
    context: str
    in_context: list[str]


class Objection(View):
    """What an event holds against an option."""

    event: Event
    option: str
    reason: str | None


class Check(View):
    """`judged` says that Claude was asked, and answered."""

    conflicts: list[Objection]
    related: list[Event]
    revisits: list[Event]
    judged: bool = False


class Graph(View):
    """`nodes` and `edges` are networkx's node-link form; `mermaid` is the same as a flowchart."""

    directed: bool
    multigraph: bool
    graph: dict[str, Any]
    nodes: list[dict[str, Any]]
    edges: list[dict[str, Any]]
    mermaid: str


class Unread(View):
    """A stretch for the connected assistant to read. With no `ticket`, nothing is left."""

    ticket: str | None
    stretch: dict[str, Any] | None
    messages_left: int


class Findings(View):
    kept: int
    dropped: int


class Index(View):
    """The threads as text for a model's prompt. It is empty where there are none."""

    context: str


class Receipt(View):
    accepted: int
    duplicates: int


class Estimate(View):
    """What Claude has yet to read, and roughly the tokens, in and out together, that it would take."""

    messages: int
    calls: int
    tokens: int


class Reread(View):
    """`waiting` messages are in a batch or queued; on `failed` ones the local detector's findings stay."""

    waiting: int
    failed: int
    problem: str | None


class DayUsage(View):
    day: date
    model: str
    calls: int
    input: int
    output: int
    cache_read: int
    cache_written: int
    dropped: int


class Usage(Reread):
    daily_cap: int
    days: list[DayUsage]


class Imported(View):
    """`batch` is what `revert` takes to undo the import. It is None where nothing was new."""

    messages: int
    events: int
    accepted: int
    duplicates: int
    skipped: int
    problems: list[str]
    batch: str | None
    spaces: list[str]
    conflicts: list[str]
    claude: Reread | None = None


class Exported(View):
    """`kept` are files with edits that have not been imported, which were left as they are."""

    files: list[str]
    kept: list[str]


class Difference(View):
    kind: str
    id: str
    before: dict[str, Any] | None
    after: dict[str, Any] | None


class Change(View):
    id: str
    at: datetime
    who: str
    key: str | None
    source: str
    action: str
    batch: str | None
    reverts: str | None
    reverted_by: str | None
    entries: list[Difference]


class Reverted(View):
    changes: list[Change]


class Grounds(View):
    quote: str
    speaker: str | None
    conversation: str | None
    message: str | None
    event: str | None


class Cause(View):
    field: str
    condition: str


class Suggestion(View):
    """It rests on `conversations`, of the space's `out_of`. `diff` is what accepting it would change."""

    id: str
    number: int
    kind: SuggestionKind
    text: str
    status: Literal["pending", "accepted", "declined", "outdated"]
    evidence: list[Grounds]
    conversations: list[str]
    out_of: int
    cause: Cause | None
    diff: list[Difference]


class FollowUp(View):
    """In how many conversations, of how many, an accepted pattern showed before it was accepted, and since."""

    number: int
    before: tuple[int, int]
    after: tuple[int, int]
    text: str


class DreamReport(View):
    """`batch` is what `revert` takes to undo the dream. It is None where nothing changed."""

    id: str
    started_at: datetime
    now: datetime
    status: Literal["done", "failed"]
    dry_run: bool
    text: str
    summaries: int
    dormant: int
    restated: int
    suggestions: list[Suggestion]
    applied: int
    queued: int
    follow_ups: list[FollowUp]
    failures: list[str]
    batch: str | None


class Preferences(View):
    version: int = 0
    auto_apply: list[SuggestionKind] = []
    focus: str | None = None
    leave_alone: list[str] = []
    dream_after_messages: int | None = None
    dream_after_task: bool = False
    keep_messages_days: int | None = None
    on_leave: OnLeave = "keep"


class Forgotten(View):
    """What was destroyed, or in a `preview` would be. Only a preview gives any of its words."""

    preview: bool
    messages: int
    events: int
    threads: int
    # Those that stay, less a name or some of their words.
    messages_changed: int
    events_changed: int
    speakers: list[str] = []
    statements: list[str] = []
    notes: list[str] = []


class Key(View):
    """`roles` are by space, where `*` stands for every other."""

    id: str
    name: str
    roles: dict[str, KeyRole]
    created_at: datetime
    revoked_at: datetime | None


class CreatedKey(Key):
    secret: str


class Examination(View):
    subject: str
    healthy: bool
    text: str


class Copied(View):
    spaces: int
    messages: int
    events: int


class Health(View):
    status: Literal["ok", "degraded"]
    detector: str
    backlog: int
    problems: list[str]

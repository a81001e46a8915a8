"""The Python door: a store opened in this process."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, Self, Unpack

from whythread._arguments import (
    EditFields,
    EventFilters,
    ForgetOptions,
    PreferenceFields,
    RecallOptions,
    RecordFields,
    SuggestionStatus,
    When,
    every,
)
from whythread.api.documents import exporting
from whythread.api.importers.importing import import_files
from whythread.api.importers.source import Hints
from whythread.api.locating import local_user
from whythread.threads import (
    arranging,
    browse,
    check,
    editing,
    history,
    intake,
    preferences,
    reading,
    recall,
    requests,
    tracing,
    views,
)
from whythread.threads.claude import rereading, spending, work
from whythread.threads.dreaming import dream, review, schedule
from whythread.threads.forgetting import forget
from whythread.threads.requests import parse
from whythread.threads.scope import Core, Scope
from whythread.threads.settings import Settings


class Memory:
    """A store of spaces. It may be shared between threads, and used while the service runs on the same store.

    Arguments that are left out come from the environment: see docs/settings.md.
    """

    def __init__(
        self,
        home: str | os.PathLike[str] | None = None,
        *,
        database_url: str | None = None,
        detector: Literal["local", "claude"] | None = None,
    ) -> None:
        self._core = Core(Settings.from_environment(home=home, database_url=database_url, detector=detector))

    def space(self, name: str = "default", *, who: str | None = None) -> "Space":
        """`who` is the name that the history gives to changes. The space is made by its first write."""
        return Space(self._core.scope(name, who=who or local_user(), source="python"))

    def spaces(self) -> list[str]:
        return self._core.spaces()

    def recall(
        self, query: str, *, spaces: Sequence[str] | None = None, **options: Unpack[RecallOptions]
    ) -> views.JointRecall:
        """From several spaces at once, by default all. Each result names its space."""
        question = parse(requests.JointQuestion, {"query": query, "spaces": spaces, **options})
        return recall.jointly([self.space(name)._scope for name in question.spaces or self.spaces()], question)

    def close(self) -> None:
        self._core.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class Space:
    """One person's or team's memory. Get one from `Memory.space`. A thread is named by its id or its title."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope

    def add(self, messages: Iterable[Mapping[str, Any]], *, wait: bool = True) -> views.Receipt:
        """Store messages and read them. Without `wait`, the service reads them, or the next `catch_up`."""
        new = parse(requests.NewMessages, {"messages": list(messages)}).messages
        receipt, conversations = intake.add(self._scope, new)
        if wait:
            reading.catch_up(self._scope, conversations)
        return receipt

    def catch_up(self) -> None:
        """Read every message that waits."""
        reading.catch_up(self._scope)

    def flush(self) -> views.Reread:
        """With Claude on, have it read what waits now, and not once the conversation has gone quiet."""
        return work.flush(self._scope)

    def estimate(self) -> views.Estimate:
        """What `reread` would send."""
        return rereading.estimate(self._scope)

    def reread(self) -> views.Reread:
        """Have Claude read all that it has not. Much goes in a batch, which the service or a later `flush` collects."""
        return work.reread(self._scope)

    def usage(self) -> views.Usage:
        return spending.usage(self._scope)

    def import_(
        self,
        *paths: str | os.PathLike[str],
        date: When | None = None,
        date_order: Literal["day", "month"] | None = None,
        own_spaces: bool = False,
        private: bool = False,
        progress: Callable[[str, int, int], None] | None = None,
        approve: Callable[[views.Estimate], bool] | None = None,
    ) -> views.Imported:
        """`date` dates a source that has no times. `progress` is told the stage, and messages done and in all.

        With `own_spaces`, a Telegram or Slack export goes to its bot's space and not to this one. With `private`,
        Slack's private channels are read too, each into a space of its own.

        With Claude on, `approve` is shown the estimate, and nothing is sent if it says no.
        """
        hints = parse(Hints, {"date": date, "date_order": date_order, "own_spaces": own_spaces, "private": private})
        return import_files(self._scope, [Path(path) for path in paths], hints, progress, approve)

    def export(
        self, folder: str | os.PathLike[str], *, format: Literal["markdown", "madr", "jsonl"] = "markdown"
    ) -> views.Exported:
        return exporting.export(self._scope, Path(folder), format)

    def threads(self, *, status: views.ThreadStatus | None = None) -> list[views.Thread]:
        return every(lambda page: browse.threads(self._scope, parse(requests.ThreadFilter, {"status": status, **page})))

    def show(self, thread: str, *, as_of: When | None = None) -> views.Timeline:
        return browse.timeline(self._scope, thread, parse(requests.AsOf, {"as_of": as_of}).as_of)

    def events(self, **filters: Unpack[EventFilters]) -> list[views.Event]:
        return every(lambda page: browse.events(self._scope, parse(requests.EventFilter, {**filters, **page})))

    def event(self, event: str) -> views.Event:
        return browse.event(self._scope, event)

    def messages(self, conversation: str) -> list[views.Message]:
        return every(lambda page: browse.messages(self._scope, conversation, parse(requests.Paging, page)))

    def recall(self, query: str, **options: Unpack[RecallOptions]) -> views.Recall:
        """What bears on a question or a prompt. Its `context` is the text to give a model."""
        return recall.recall(self._scope, parse(requests.Question, {"query": query, **options}))

    why = recall

    def check(self, text: str, *, judge: bool = False) -> views.Check:
        """Whether a proposal or a draft reply puts forward something that stands ruled out."""
        return check.check(self._scope, parse(requests.Proposal, {"text": text, "judge": judge}))

    def chain(self, event: str) -> list[views.Event]:
        """The decisions that superseded one another around this one, oldest first."""
        return tracing.chain(self._scope, event)

    def dependents(self, event: str) -> list[views.Event]:
        return tracing.dependents(self._scope, event)

    def objections(self, option: str) -> list[views.Objection]:
        """Everything that was ever said against an option."""
        return tracing.objections(self._scope, option)

    def graph(self, thread: str | None = None) -> views.Graph:
        return tracing.exported(self._scope, thread)

    def record(self, statement: str, **fields: Unpack[RecordFields]) -> views.Event:
        return editing.record(self._scope, parse(requests.NewEvent, {"statement": statement, **fields}))

    def edit(self, event: str, *, version: int, **fields: Unpack[EditFields]) -> views.Event:
        """Raises `Conflict` if the event is no longer at the `version` that was read."""
        return editing.edit(self._scope, event, parse(requests.EventEdit, {"version": version, **fields}))

    def open_thread(self, title: str) -> views.Thread:
        return arranging.open_thread(self._scope, parse(requests.NewThread, {"title": title}))

    def edit_thread(
        self, thread: str, *, version: int, title: str | None = None, status: Literal["open", "closed"] | None = None
    ) -> views.Thread:
        wanted = parse(requests.ThreadEdit, {"version": version, "title": title, "status": status})
        return arranging.edit_thread(self._scope, thread, wanted)

    def merge(self, thread: str, *, version: int, into: str) -> views.Thread:
        return arranging.merge(self._scope, thread, parse(requests.Merge, {"version": version, "into": into}))

    def split(self, thread: str, *, version: int, events: Iterable[str], title: str) -> views.Thread:
        wanted = parse(requests.Split, {"version": version, "events": list(events), "title": title})
        return arranging.split(self._scope, thread, wanted)

    def dream(self, *, now: When | None = None, dry_run: bool = False) -> views.DreamReport:
        return dream.dream(self._scope, parse(requests.DreamRequest, {"now": now, "dry_run": dry_run}))

    def review(self, *, status: SuggestionStatus | None = "pending") -> list[views.Suggestion]:
        """What dreams have suggested, by rank."""
        return every(
            lambda page: review.suggestions(self._scope, parse(requests.SuggestionFilter, {"status": status, **page}))
        )

    def accept(self, *numbers: int) -> list[views.Suggestion]:
        return review.accept(self._scope, parse(requests.Numbers, {"numbers": numbers}).numbers)

    def decline(self, *numbers: int) -> list[views.Suggestion]:
        return review.decline(self._scope, parse(requests.Numbers, {"numbers": numbers}).numbers)

    def preferences(self) -> views.Preferences:
        return preferences.of(self._scope.ledger())

    def prefer(self, *, version: int, **fields: Unpack[PreferenceFields]) -> views.Preferences:
        return preferences.edit(self._scope, parse(requests.PreferencesEdit, {"version": version, **fields}))

    def end_task(self) -> views.Preferences:
        """If the space prefers `dream_after_task`, the service then dreams."""
        return schedule.end_task(self._scope)

    def dreams(self, *, limit: int = 20) -> list[views.DreamReport]:
        """Earlier dreams' reports, newest first."""
        return every(lambda page: dream.reports(self._scope, parse(requests.Paging, page)), limit)

    def history(self, *, limit: int = 50, batch: str | None = None) -> list[views.Change]:
        """Newest first."""
        return every(
            lambda page: history.changes(self._scope, parse(requests.ChangeFilter, {"batch": batch, **page})), limit
        )

    def revert(self, change: str) -> views.Reverted:
        """Takes a change's id, or the `batch` of an import or a dream."""
        reverted = history.revert(self._scope, change)
        reading.catch_up_if_possible(self._scope)
        return reverted

    def forget(self, person: str | None = None, **what: Unpack[ForgetOptions]) -> views.Forgotten:
        """Destroy a person, or else what is named. This cannot be reverted, so try `preview=True` first."""
        forgotten = forget.forget(self._scope, parse(requests.Forget, {"person": person, **what}))
        if forgotten.messages_changed and not forgotten.preview:
            reading.catch_up_if_possible(self._scope)
        return forgotten

    def readmit(self, person: str) -> views.Change:
        """Stop masking a forgotten person's name and dropping their new messages. Nothing comes back."""
        return forget.readmit(self._scope, parse(requests.Readmit, {"person": person}))

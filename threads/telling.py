"""Replies as compact text for a model. Whatever users wrote goes inside the marked block."""

from collections.abc import Iterable, Iterator, Sequence

from whythread.detectors.prose import shorten
from whythread.threads import folding, limits, views
from whythread.threads.context import record_line, wrap

_PASSAGES = 4


def recalled(recall: views.Recall | views.JointRecall) -> str:
    if recall.answered:
        return recall.context
    said = map(_passage, recall.passages[:_PASSAGES])
    parts = {"Records that may be related": recall.context, "The nearest passages": wrap(said)}
    return "\n".join(
        ["No recorded decision answers this.", *(f"{title}:\n{body}" for title, body in parts.items() if body)]
    )


def checked(check: views.Check) -> str:
    lines = [f"Conflict: {one.option} was ruled out. {record_line(one.event)}" for one in check.conflicts]
    lines += [f"Its revisit condition may be met: {record_line(event)}" for event in check.revisits]
    lines += [f"Related: {record_line(event)}" for event in check.related]
    verdict = "This proposes something that stands ruled out." if check.conflicts else "No firm conflict."
    return f"{verdict}\n{wrap(lines)}".strip()


def index(threads: Sequence[views.Thread], max_chars: int) -> str:
    lines = (
        shorten(f"{thread.title} ({thread.status}, {thread.last_at.date()}): {'; '.join(reversed(thread.holds))}", 200)
        for thread in threads
    )
    return wrap(_within(lines, max_chars))


def timeline(thread: views.Timeline) -> str:
    """The newest part, where it is too long to give whole."""
    lines = [
        f"- {item.label}, summary: {item.summary.text}"
        if isinstance(item, folding.Fold)
        else f"- {item.id} {record_line(item)}"
        for item in folding.fold(thread)
    ]
    held = [f"Holds now: {e.id} {shorten(e.statement, 200)}" for e in thread.events if e.statement in thread.holds][
        -20:
    ]
    newest = list(_within(reversed(lines), limits.CONTEXT_CHARS))
    return wrap([f"Topic: {thread.title} ({thread.status})", *held, *reversed(newest)])


def _passage(message: views.Message) -> str:
    space = f" (space: {message.space})" if isinstance(message, views.MessageInSpace) else ""
    return f"{message.time.date()} {message.speaker}{space}: {shorten(message.text, 300)}"


def _within(lines: Iterable[str], max_chars: int) -> Iterator[str]:
    for line in lines:
        max_chars -= len(line) + 3
        if max_chars < 0:
            yield "(More is on record.)"
            return
        yield line

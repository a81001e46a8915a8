"""Prints replies for a person. Users' text is only ever printed as text: no markup, no control characters."""

import re
import shlex
from collections.abc import Iterable, Sequence
from datetime import datetime

from rich.console import Console
from rich.table import Table
from rich.text import Text

from whythread.detectors.prose import count, shorten
from whythread.threads import folding, views

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_COLOURS = {"decision": "green", "rejection": "red", "attempt": "yellow", "outcome": "cyan", "note": "blue"}
_WIDEST = 120


def threads(found: Sequence[views.Thread]) -> None:
    if not found:
        say("No threads yet. Add a chat with `whythread import FILE`, or a decision with `whythread record`.")
        return
    table = Table(
        "Thread", "Status", "Events", "Last", "Holds now", "Id", box=None, pad_edge=False, header_style="bold"
    )
    table.columns[2].justify = "right"
    for column in (1, 2, 3, 5):
        table.columns[column].no_wrap = True
    for thread in found:
        more = f" (+{len(thread.holds) - 1})" if len(thread.holds) > 1 else ""
        holds = shorten(thread.holds[-1], 70) + more if thread.holds else ""
        cells = (thread.status, str(thread.event_count), day(thread.last_at), holds)
        table.add_row(text(thread.title, "bold"), *map(text, cells), text(thread.id, "dim"))
    say(table)


def timeline(thread: views.Timeline, *, unfolded: bool = False) -> None:
    say(
        text(thread.title, "bold"),
        text(f" {thread.status} · {count(thread.event_count, 'event')} · {thread.id}", "dim"),
    )
    section("Holds now", (text(statement) for statement in thread.holds))
    section("Ruled out", (option(one.option, one.reason) for one in thread.ruled_out))
    say(text("\nTimeline", "bold"))
    rail = grid()
    for item in thread.events if unfolded else folding.fold(thread):
        if isinstance(item, folding.Fold):
            rail.add_row(text(item.label), text("summary", "magenta"), text(item.summary.text + "\n"))
        else:
            add_event(rail, item)
    say(rail)
    if not unfolded and any(isinstance(item, folding.Fold) for item in folding.fold(thread)):
        say(text("Old events are rolled up. --all unfolds them.", "dim"))


def answer(recall: views.Recall, space: str) -> None:
    if not recall.answered:
        say("No decision on record answers that.")
        said = (f"{day(m.time, undated=m.undated)}  {m.speaker}: {shorten(m.text, 200)}" for m in recall.passages[:5])
        section("The nearest passages", map(text, said))
        return
    first, *successor = recall.events[: 2 if recall.events[0].status == "superseded" else 1]
    events([first, *successor], quotes=True)
    for event in successor:
        say(text(f"What holds now: {event.statement}", "bold"))
    say(text(f"The whole thread: {command(space, 'show', first.thread)}", "dim"))


def verdict(check: views.Check) -> None:
    if not check.conflicts:
        say("No conflict.")
    section("This was ruled out", map(objection, check.conflicts))
    section("It may be time to think again", (option(e.statement, e.revisit_if) for e in check.revisits))
    section("Related", (text(f"{day(e.happened_at, undated=e.undated)}  {e.statement}") for e in check.related))


def objections(found: Sequence[views.Objection]) -> None:
    if not found:
        say("Nothing on record speaks against that.")
    section("Said against it", map(objection, found))


def objection(one: views.Objection) -> Text:
    source = f"\n{day(one.event.happened_at, undated=one.event.undated)}  {one.event.statement} · {one.event.id}"
    return Text.assemble(option(one.option, one.reason), text(source, "dim"))


def events(found: Sequence[views.Event], *, quotes: bool = False) -> None:
    rail = grid()
    for event in found:
        add_event(rail, event, quotes=quotes)
    say(rail if found else "There are none.")


def imported(result: views.Imported, asked: str) -> None:
    known = f" ({result.duplicates} known already)" if result.duplicates else ""
    say(f"Read {count(result.messages, 'message')}{known} and found {count(result.events, 'event')}.")
    section(f"Skipped {count(result.skipped, 'record')}", map(text, result.problems))
    section("Changed both here and in the file. The file's text is kept as a note", map(text, result.conflicts))
    for space in result.spaces:
        if space != asked:
            say(f"It went to the space of its chat: {command(space, 'threads')}")
        if result.batch:
            say(text(f"To undo: {command(space, 'revert', result.batch)}", "dim"))


def exported(result: views.Exported) -> None:
    say(f"Wrote {count(len(result.files), 'file')}.")
    section(
        "Left as they are, since they hold text that the store does not; `whythread import` applies edits",
        map(text, result.kept),
    )


def report(dreamt: views.DreamReport, space: str) -> None:
    say(dreamt.text)
    section("Since you accepted", (text(follow_up.text) for follow_up in dreamt.follow_ups))
    if dreamt.dry_run:
        section("It would suggest", (text(suggestion.text) for suggestion in dreamt.suggestions))
    elif dreamt.batch:
        if dreamt.suggestions:
            say(text(f"See them: {command(space, 'review')}", "dim"))
        say(text(f"To undo: {command(space, 'revert', dreamt.batch)}", "dim"))


def suggestions(found: Sequence[views.Suggestion], space: str) -> None:
    table = Table.grid(padding=(0, 2))
    for one in found:
        told = [
            one.kind.replace("_", " "),
            *([f"{len(one.conversations)} of {one.out_of} conversations"] if one.conversations else []),
        ]
        quotes = (
            text(f"{cited.speaker or 'Recorded'}: “{shorten(cited.quote, 160)}”", "italic")
            for cited in one.evidence[:3]
        )
        lines = [text(one.text, "bold"), *quotes, text(" · ".join([*told, one.status]) + "\n", "dim")]
        table.add_row(f"{one.number:>3}", Text("\n").join(lines))
    say(table if found else "There is nothing to review.")
    if any(one.status == "pending" for one in found):
        say(text(f"{command(space, 'review accept N…')}, or {command(space, 'review decline N…')}", "dim"))


def usage(spent: views.Usage) -> None:
    columns = ("Day", "Model", "Calls", "In", "Out", "Cache read", "Cache written", "Findings dropped")
    table = Table(*columns, box=None, pad_edge=False, header_style="bold")
    for row in spent.days:
        table.add_row(*(text(f"{value:,}" if isinstance(value, int) else str(value)) for value in vars(row).values()))
    say(table if spent.days else "Nothing has been sent to Claude from this space in the last month.")
    say(f"The daily cap is {spent.daily_cap:,} tokens. Waiting for Claude: {count(spent.waiting, 'message')}.")
    if spent.problem:
        say(text(spent.problem, "yellow"))


def changes(found: Sequence[views.Change]) -> None:
    table = Table("Id", "When", "Who", "Source", "What", "Batch", box=None, pad_edge=False, header_style="bold")
    for change in found:
        action = change.action + (f" (reverted by {change.reverted_by})" if change.reverted_by else "")
        who = f"{change.who} (key {change.key})" if change.key else change.who
        when = change.at.astimezone().strftime("%Y-%m-%d %H:%M")
        table.add_row(*map(text, (change.id, when, who, change.source, action, change.batch or "")))
    say(table if found else "No changes yet.")


def add_event(rail: Table, event: views.Event, *, quotes: bool = False) -> None:
    body = text(event.statement, "" if event.status == "active" else "strike")
    marks = [event.status] * (event.status != "active") + ["unconfirmed"] * (not event.confirmed)
    if marks := marks + ["failed"] * bool(event.failed):
        body = Text.assemble(body, text(f"  ({', '.join(marks)})", "yellow"))
    lines = [body]
    if event.choice and event.choice.casefold() not in event.statement.casefold():
        lines.append(labelled("chose", text(event.choice)))
    if event.rationale:
        lines.append(labelled("why", text(event.rationale)))
    lines += [labelled("not", option(one.option, one.reason)) for one in event.rejected]
    if event.revisit_if:
        lines.append(labelled("revisit", text(event.revisit_if)))
    if quotes:
        lines += [text(f"{cited.speaker}: “{shorten(cited.quote, 240)}”", "italic") for cited in event.evidence[:4]]
    lines.append(text(" · ".join(filter(None, (event.author, event.id, f"v{event.version}"))) + "\n", "dim"))
    rail.add_row(
        day(event.happened_at, undated=event.undated), text(event.kind, _COLOURS[event.kind]), Text("\n").join(lines)
    )


def section(title: str, lines: Iterable[Text]) -> None:
    if listed := list(lines):
        say(text(f"\n{title}", "bold"))
        table = Table.grid(padding=(0, 1))
        for line in listed:
            table.add_row("  •", line)
        say(table)


def option(name: str, reason: str | None) -> Text:
    return Text.assemble(text(name), text(f": {reason}" if reason else ""))


def labelled(label: str, value: Text) -> Text:
    return Text.assemble(text(f"{label:8}", "dim"), value)


def command(space: str, *words: str) -> str:
    """What to type next. Ids and numbers mean something else, or nothing, in another space."""
    return " ".join(["whythread", *words, *(["--space", shlex.quote(space)] if space != "default" else [])])


def grid() -> Table:
    table = Table.grid(padding=(0, 2))
    table.add_column(no_wrap=True)
    table.add_column(no_wrap=True)
    table.add_column(overflow="fold")
    return table


def day(moment: datetime, *, undated: bool = False) -> str:
    return "undated" if undated else moment.astimezone().date().isoformat()


def text(words: str, style: str = "") -> Text:
    return Text(_CONTROL.sub("", words), style)


def say(*parts: Text | Table | str) -> None:
    console = Console(highlight=False, markup=False, emoji=False)
    console.width = min(console.width, _WIDEST) if console.is_terminal else _WIDEST
    with console.capture() as captured:
        console.print(*(text(part) if isinstance(part, str) else part for part in parts))
    print("\n".join(line.rstrip() for line in captured.get().splitlines()))

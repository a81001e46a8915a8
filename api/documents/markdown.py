"""A thread as a Markdown file, and the index of them. `importers/markdown.py` reads what this writes."""

from collections.abc import Iterator, Mapping

import yaml

from whythread.api.documents.markup import BECAUSE, LABELS, QUOTE, RULED_OUT, STATUS, escape
from whythread.detectors.prose import shorten
from whythread.threads import documents, folding, views
from whythread.threads.ledger import Ledger

INDEX_MARK = "<!-- whythread index -->"
# These follow from the timeline, and are not read back.
SECTIONS = ("Holds now", RULED_OUT, "Summaries")
_LINE_CHARS, _INDEX_BYTES = 149, 24_500


def thread_file(ledger: Ledger, thread: views.Timeline) -> str:
    front = {"whythread": thread.id, "status": thread.status, "title_was": documents.short_digest(thread.title)}
    summaries = (
        f"**{item.label}.** {escape(item.summary.text)}"
        for item in folding.fold(thread)
        if isinstance(item, folding.Fold)
    )
    ruled_out = (": ".join(map(escape, filter(None, (one.option, one.reason)))) for one in thread.ruled_out)
    lines = ["---", yaml.safe_dump(front, sort_keys=False).strip(), "---", "", f"# {escape(thread.title)}", ""]
    for title, items in zip(SECTIONS, (map(escape, thread.holds), ruled_out, summaries), strict=True):
        if own := [f"- {item}" for item in items]:
            lines += [f"## {title}", "", *own, ""]
    lines += ["## Timeline", ""]
    for event in thread.events:
        lines += _event(ledger, event)
    return "\n".join(lines)


def index_file(threads: Mapping[str, views.Timeline]) -> str:
    """Takes the threads by their files' names. If not all fit, the most recently active do."""
    lines, size = [], 0
    for name, thread in sorted(threads.items(), key=lambda pair: (-pair[1].last_at.timestamp(), pair[0])):
        line = f"- [{_within(thread.title, _LINE_CHARS - len(name) - 8)}]({name})"
        if thread.holds and _LINE_CHARS - len(line) > 20:
            line += f": {_within(thread.holds[-1], _LINE_CHARS - len(line) - 2)}"
        size += len(line.encode()) + 1
        if size > _INDEX_BYTES:
            break
        lines.append(line)
    rest = [f"\nThe {len(threads) - len(lines)} quietest threads are in this folder too."] * (len(lines) < len(threads))
    return "\n".join([INDEX_MARK, "# Threads", "", *sorted(lines), *rest, ""])


def _event(ledger: Ledger, event: views.Event) -> Iterator[str]:
    fields = documents.fields_of(ledger, ledger.events[event.id])
    yield f"### {escape(event.statement)}"
    yield f"<!-- event {event.id} {' '.join(documents.digests(fields).values())} -->"
    yield ""
    for name, label in LABELS.items():
        value = fields[name]
        if value not in (None, []):
            written = (
                ", ".join(value)
                if isinstance(value, list)
                else ("no", "yes")[value]
                if isinstance(value, bool)
                else value
            )
            yield f"- **{label}:** {escape(str(written))}"
    for option, reason in fields["rejected"]:
        yield f"- **{RULED_OUT}:** {escape(option)}"
        yield from [f"  - **{BECAUSE}:** {escape(reason)}"] if reason else []
    if event.status != "active" or not event.confirmed:
        yield f"- **{STATUS}:** {event.status if event.confirmed else 'unconfirmed'}"
    yield from (f"- **{QUOTE}:** {escape(cited.speaker)}: “{escape(cited.quote)}”" for cited in event.evidence)
    yield ""


def _within(text: str, limit: int) -> str:
    return next(short for size in range(limit, 0, -1) if len(short := escape(shorten(text, size))) <= limit)

"""Between a stored event and the gist that the detectors work with."""

from typing import Any, cast

from whythread.detectors.findings import Gist, Kind, Option
from whythread.storage.records import EventRecord, RejectedOption, ThreadRecord


def gist_of(event: EventRecord, thread: ThreadRecord | None = None) -> Gist:
    """A title that a person gave says what the event is about better than any detected subject."""
    title = thread.title if thread and thread.named else None
    first, others = event.evidence[:1], event.evidence[1:]
    return Gist(
        kind=cast("Kind", event.kind),
        statement=event.statement,
        subject=title or event.subject,
        choice=event.choice,
        rationale=event.rationale,
        rejected=tuple(Option(r.option, r.reason, r.aliases) for r in event.rejected),
        revisit_if=event.revisit_if,
        aliases=event.aliases,
        quotes=tuple(cited.quote for cited in (*others, *first)),
    )


def fields_of(gist: Gist) -> dict[str, Any]:
    rejected = tuple(RejectedOption(option=o.name, reason=o.reason, aliases=o.aliases) for o in gist.rejected)
    return {name: value for name, value in vars(gist).items() if name != "quotes"} | {"rejected": rejected}

"""Decisions as Markdown Architectural Decision Records."""

import yaml

from whythread.api.documents.markup import escape, slug
from whythread.threads import standing, views


def files(threads: list[views.Timeline]) -> dict[str, str]:
    """Numbered in the order of recording, so that a new decision renames no file."""
    settled = [(e, t.title) for t in threads for e in t.events if e.kind in standing.SETTLING and e.confirmed]
    settled.sort(key=lambda pair: (pair[0].recorded_at, pair[0].id))
    names = {event.id: f"{number:04}-{slug(event.statement)}.md" for number, (event, _) in enumerate(settled, 1)}
    return {names[event.id]: _record(event, topic, names) for event, topic in settled}


def _record(event: views.Event, topic: str, names: dict[str, str]) -> str:
    successors = ", ".join(f"ADR-{names[id_][:4]}" for id_ in event.superseded_by if id_ in names)
    status = f"superseded by {successors}" if successors else "rejected" if event.kind == "rejection" else "accepted"
    front = {
        "status": status,
        "date": None if event.undated else event.happened_at.date(),
        "decision-makers": event.author,
    }
    options = [*filter(None, [event.choice]), *(one.option for one in event.rejected)]
    because = f", because {escape(event.rationale)}" if event.rationale else ""
    outcome = f'Chosen option: "{escape(event.choice)}"' if event.choice else escape(event.statement)
    cons = (f"### {escape(one.option)}\n\n* Bad, because {escape(one.reason)}" for one in event.rejected if one.reason)
    more = [f"Supersedes [ADR-{names[id_][:4]}]({names[id_]})." for id_ in event.supersedes if id_ in names]
    more += [f"Revisit: {escape(event.revisit_if)}"] if event.revisit_if else []
    sections = {
        "Context and Problem Statement": escape(topic),
        "Considered Options": "\n".join(f"* {escape(option)}" for option in options),
        "Decision Outcome": outcome + because,
        "Pros and Cons of the Options": "\n\n".join(cons),
        "More Information": "\n\n".join(more),
    }
    header = yaml.safe_dump(
        {name: value for name, value in front.items() if value}, sort_keys=False, allow_unicode=True
    )
    body = "".join(f"\n## {title}\n\n{text}\n" for title, text in sections.items() if text)
    return f"---\n{header}---\n\n# {escape(event.statement)}\n{body}"

"""Architecture decision records, in MADR's and Nygard's layouts. Each becomes an event at once, with its links."""

import re
from collections.abc import Iterator
from pathlib import PurePath
from typing import Any

from whythread.api.documents.markup import unescape
from whythread.api.importers.source import Format, Hints, Item, Source, each
from whythread.api.importers.transcript import has_an_assistant
from whythread.detectors.prose import sentences, shorten
from whythread.detectors.words import within_name
from whythread.storage.records import Evidence
from whythread.threads import documents, limits
from whythread.threads.digests import digest
from whythread.threads.requests import NewEvent, NewMessage

_FLAGS = re.IGNORECASE | re.MULTILINE
_FENCED = re.compile(r"^ *(```+|~~~+).*?(?:^ *\1|\Z)", re.DOTALL | re.MULTILINE)
_HEADING = re.compile(r"^(#{1,3}) +(.+?)[ #]*$", re.MULTILINE)
_CHOSEN = re.compile(r"chosen option:?\**\s*(.+?)(?:,? because:?\s*(.+?))?\s*(?:\n\n|\Z)", re.IGNORECASE | re.DOTALL)
_REFERENCE = re.compile(r"\((?:[^()]*/)?(?:adr-?)?0*(\d+)[^()]*\)|ADR[- #]?0*(\d+)", re.IGNORECASE)
_TEMPLATE = re.compile(r".*template|(?:0+-)?m?adr[-_ ]template.*", re.IGNORECASE)
_TEXT_CHARS = 1000


def _recognises(source: Source) -> bool:
    """An assistant may write such a heading in a chat."""
    head = _FENCED.sub("", source.head)
    heading = re.search(r"^##+ +(?:the )?decision(?: outcome)?\s*$", head, _FLAGS)
    return heading is not None and head[:1] not in "[{" and not has_an_assistant(head[: heading.start()])


def _read(source: Source, hints: Hints) -> Iterator[Item]:
    if not _TEMPLATE.fullmatch(PurePath(source.name).stem):
        yield from each([("line 1", "\n".join(source.lines()).strip())], lambda text: _record(source, text, hints))


def _record(source: Source, whole: str, hints: Hints) -> Iterator[Item]:
    text = _FENCED.sub("", whole)
    parts = _HEADING.split(text)
    sections = [
        (len(level), _plain(title), body.strip())
        for level, title, body in zip(parts[1::3], parts[2::3], parts[3::3], strict=True)
    ]
    title = re.sub(r"^(?:ADR[- ]?)?\d+[.:] *", "", sections[0][1], flags=re.IGNORECASE)
    preamble = parts[0] + "\n" + sections[0][2]
    status = _section(sections, "status") or _labelled(preamble, "status")
    decision = _section(sections, "decision outcome", "decision", "the decision")
    day = re.search(r"\d{4}-\d\d-\d\d", _labelled(preamble, "date") or _section(sections, "date"))
    # An upload has no folders to tell two projects' records apart, and a paste has not even a name.
    known_as = source.name if source.folders else f"{source.name}: {title}"
    # The file itself is kept as a tool's output: it is searched and quoted, and no detector takes it for talk.
    kept = NewMessage(
        conversation="decision records",
        id=known_as[-limits.NAME_CHARS :],
        speaker="ADR",
        role="tool",
        time=(day and day[0]) or hints.date,
        text=whole,
    )
    linking = "\n".join((preamble, status, _section(sections, "links", "more information")))
    fields = {
        "statement": title,
        "happened_at": kept.time,
        "author": shorten(_labelled(preamble, "deciders|decision-makers"), 200) or None,
        "revisit_if": _plain(_labelled(linking, "revisit")),
        "supersedes": _linked(source, linking, "super[sc]edes"),
        "depends_on": _linked(source, linking, "amends|extends|depends on|builds on"),
        **_outcome(sections, title, decision, status.casefold()),
    }
    quote = decision.partition("\n\n")[0][:_TEXT_CHARS]
    evidence = (
        [Evidence(conversation=kept.conversation, message=kept.id, speaker=kept.speaker, quote=quote)]
        if quote and quote in kept.text
        else []
    )
    name = PurePath(source.name).name
    number = re.match(r"(?:adr-?)?0*(\d+)", name, re.IGNORECASE)
    id_ = _id(source, (number[1] if number else name) if source.folders else known_as)
    event = documents.WrittenEvent(
        id_, NewEvent(**fields), None, False, _linked(source, linking, "super[sc]eded by"), evidence
    )
    yield kept
    yield documents.Written(source.name, shorten(event.fields.statement, 100), [event])


def _outcome(sections: list[tuple[int, str, str]], title: str, decision: str, status: str) -> dict[str, Any]:
    chosen = _CHOSEN.search(decision)
    choice = _plain(chosen[1]).strip('"“”.') if chosen else None
    why = _plain(chosen[2] or "") if chosen else _plain(_section(sections, "context", "context and problem statement"))
    considered = map(
        _plain, re.findall(r"^(?:[*-]|\d+\.) +(.+)", _section(sections, "considered options"), re.MULTILINE)
    )
    options = [shorten(option, limits.NAME_CHARS) for option in considered]
    taken = min(
        (o for o in options if choice and within_name(o, choice)),
        key=lambda o: abs(len(o) - len(choice or "")),
        default=None,
    )
    rejected = [{"option": option, "reason": _cons(sections, option)} for option in options if option != taken]
    if re.match(r"\W*(?:proposed|draft)", status):
        return {"kind": "note", "statement": f"Proposed: {title}", "rationale": why}
    if re.match(r"\W*(?:rejected|deprecated)", status):
        named = [{"option": shorten(choice or title, limits.NAME_CHARS)}]
        return {"kind": "rejection", "rejected": rejected if options and not chosen else named}
    opening = _plain(decision.partition("\n\n")[0])
    choice = choice or next((opening[start:end] for start, end in sentences(opening)), title)
    return {"choice": shorten(choice, limits.NAME_CHARS), "rationale": why, "rejected": rejected if chosen else []}


def _cons(sections: list[tuple[int, str, str]], option: str) -> str:
    bad = re.findall(r"^[*-] +Bad,? (?:because )?(.+)", _section(sections, option.casefold()), _FLAGS)
    return _plain("; ".join(bad))


def _section(sections: list[tuple[int, str, str]], *titles: str) -> str:
    return next((body for level, title, body in sections if level > 1 and title.casefold() in titles), "")


def _labelled(text: str, label: str) -> str:
    found = re.search(rf"^[*\- ]*(?:{label})\**:\** *(.+)", text, _FLAGS)
    return found[1].strip().strip("\"'") if found else ""


def _linked(source: Source, text: str, verb: str) -> list[str]:
    told = "\n".join(re.findall(rf"\b(?:{verb})\b(.*)", text, _FLAGS))
    return list(dict.fromkeys(_id(source, link or bare) for link, bare in _REFERENCE.findall(told)))


def _id(source: Source, number: str) -> str:
    """By its number, which is all that a link to it says, and by its folders, which tell two projects apart."""
    return f"e{digest([folder.name for folder in source.folders[-3:]], number)[:9]}"


def _plain(markdown: str) -> str:
    unlinked = re.sub(r"(?<!\\)\[([^\]]*)\]\([^)]*\)", r"\1", markdown)
    return shorten(unescape(re.sub(r"(?<!\\)(?:\*\*|`)", "", unlinked)), _TEXT_CHARS)


FORMAT = Format("ADRs (MADR, Nygard)", _recognises, _read)

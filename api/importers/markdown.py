"""Our own Markdown, as a person has edited it. The title and the timeline are read: the rest follows from them."""

import re
from collections.abc import Iterator
from typing import Any

from whythread.api.documents.markdown import INDEX_MARK, SECTIONS
from whythread.api.documents.markup import BECAUSE, LABELS, QUOTE, RULED_OUT, STATUS, unescape
from whythread.api.importers.source import Format, Hints, Item, Skipped, Source
from whythread.detectors.secrets import mask
from whythread.threads import documents, limits
from whythread.threads.digests import digest
from whythread.threads.errors import InvalidInput
from whythread.threads.requests import NewEvent, parse

_FIELD = re.compile(r"\s*[-*] +(?:\*\*)?(?P<label>[A-Za-z][A-Za-z ]{1,12}?)(?::\*\*|\*\*:|:) ?(?P<value>.*)")
_COMMENT = re.compile(r"<!-- event (\w{1,40}) ([\w ]*?) ?-->")
_FRONT = re.compile("(?:whythread|status|title_was): ")
_NAMES = {label.casefold(): name for name, label in LABELS.items()}
_OTHER_LABELS = {label.casefold() for label in (RULED_OUT, BECAUSE, STATUS, QUOTE)}


def _recognises(source: Source) -> bool:
    is_ours = re.match(r"---\s.*?^whythread:", source.head[:2000], re.DOTALL | re.MULTILINE)
    is_new = source.head.startswith("# ") and re.search(r"^## Timeline\s*$", source.head, re.MULTILINE)
    return bool(is_ours or is_new) or source.head.startswith(INDEX_MARK)


def _read(source: Source, _: Hints) -> Iterator[Item]:
    lines = [line.rstrip() for line in source.lines()]
    if source.head.startswith(INDEX_MARK):
        return
    title = next((mask(unescape(line[2:].strip()))[: limits.NAME_CHARS] for line in lines if line.startswith("# ")), "")
    if not title or "## Timeline" not in lines:
        yield Skipped("line 1", "a thread's file needs its `# title` and its `## Timeline`")
        return
    start, events = lines.index("## Timeline"), []
    front = dict(re.findall(r"^(whythread|title_was): *['\"]?(\w+)", "\n".join(lines[:start]), re.MULTILINE))
    headings = [number for number in range(start, len(lines)) if lines[number].startswith("### ")]
    yield from _strays(lines[: headings[0] if headings else None])
    for first, stop in zip(headings, [*headings[1:], len(lines)], strict=False):
        try:
            events.append(_event(lines[first:stop], front.get("whythread", title)))
        except InvalidInput as error:
            yield Skipped(f"line {first + 1}", str(error))
    yield documents.Written(source.name, title, events, front.get("whythread", ""), front.get("title_was"))


def _strays(opening: list[str]) -> Iterator[Skipped]:
    """The first line before the events that an export would not have written, and so would write over."""
    section, title = "", next((line for line in opening if line.startswith("# ")), "")
    for number, line in enumerate(opening, 1):
        section = line[3:] if line.startswith("## ") else section
        is_derived = section in SECTIONS and line.startswith(("## ", "- "))
        if not (is_derived or line in ("", "---", title, "## Timeline") or _FRONT.match(line)):
            yield Skipped(f"line {number}", "text outside a `###` section is not stored")
            return


def _event(lines: list[str], thread: str) -> documents.WrittenEvent:
    comment = next(filter(None, map(_COMMENT.fullmatch, lines)), None)
    fields: dict[str, Any] = {"statement": unescape(lines[0][4:]), "rejected": []}
    retracted = False
    for label, value in _labelled([line for line in lines[1:] if not _COMMENT.fullmatch(line)]):
        if label == RULED_OUT.casefold():
            fields["rejected"].append({"option": value})
        elif label == BECAUSE.casefold() and fields["rejected"]:
            fields["rejected"][-1]["reason"] = value
        elif label == STATUS.casefold():
            retracted = value.strip().casefold() == "retracted"
        elif label in _NAMES and value.strip():
            name = _NAMES[label]
            is_list = name in ("supersedes", "depends_on")
            fields["happened_at" if name == "day" else name] = value.replace(",", " ").split() if is_list else value
    new = parse(NewEvent, fields)
    if comment:
        return documents.WrittenEvent(
            comment[1], new, dict(zip(documents.EDITABLE, comment[2].split(), strict=False)), retracted
        )
    # By its words, so that importing the file again does not add it again.
    return documents.WrittenEvent(f"e{digest(thread, new.statement, new.happened_at)[:9]}", new, None, retracted)


def _labelled(lines: list[str]) -> list[tuple[str, str]]:
    """An indented line goes on with the field above it. What is not understood is refused, never dropped."""
    found: list[tuple[str, str]] = []
    for line in filter(None, lines):
        field = _FIELD.fullmatch(line)
        if field and field["label"].casefold() in {*_NAMES, *_OTHER_LABELS}:
            found.append((field["label"].casefold(), unescape(field["value"])))
        elif found and line[0].isspace():
            found[-1] = (found[-1][0], f"{found[-1][1]}\n{unescape(line.strip())}")
        else:
            known = ", ".join([*LABELS.values(), RULED_OUT, BECAUSE, STATUS])
            raise InvalidInput(f"{line[:40]!r} is no field. Write `- **Why:** …`, with one of: {known}")
    return found


FORMAT = Format("whythread Markdown", _recognises, _read)

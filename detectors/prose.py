"""Finds the speaker's own words in a message, and cuts them into sentences and segments."""

import re
from collections.abc import Iterator

Range = tuple[int, int]

# About a hundred tokens, within the length that the encoder was trained on.
SEGMENT_CHARS = 420

_NOT_OWN_WORDS = re.compile(
    r"""
      ^[ \t]*(?P<fence>```|~~~) .*? (?:(?P=fence)[`~]*|\Z)
    | ``` .*? ```
    | ^[ \t]*> [^\n]*
    | ["“«„] (?: [^\s"“”«»„]+ [ ] ){5,200} [^\s"“”«»„]+ ["”»“]   # A whole sentence; a shorter one is a name.
    | ^[ \t]*Traceback\ \(most\ recent\ call\ last\): (?:\n[ \t][^\n]*)* (?:\n[^\n]*)?
    | ^[ \t\[-]*
      (?: (?:begin\ )?forwarded\ (?:message|from) | forwarded[:\]] | original\ message[ ]*- | fwd?:
        | пересланное\ сообщение | переслано\ (?:от|із|з|від|из)\b | переслане\ повідомлення
        | przekazana\ wiadomość | wiadomość\ przekazana | przekazano\ od\b ) .*
    """,
    re.VERBOSE | re.MULTILINE | re.DOTALL | re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"(?<=[^\W\d][.!?…])\s+|(?<=\d\d[.!?])\s+|(?<=[)\"”»*%][.!?])\s+|(?<=[。！？])|\s*\n\s*")


def own_words(text: str) -> Iterator[Range]:
    """What is left when code blocks, tracebacks, quotations and forwarded messages are set aside."""
    position = 0
    for aside in _NOT_OWN_WORDS.finditer(text):
        yield from _trimmed(text, position, aside.start())
        position = aside.end()
    yield from _trimmed(text, position, len(text))


def sentences(text: str, start: int = 0, end: int | None = None) -> Iterator[Range]:
    end = len(text) if end is None else end
    for gap in _SENTENCE_END.finditer(text, start, end):
        yield from _trimmed(text, start, gap.start())
        start = gap.end()
    yield from _trimmed(text, start, end)


def segments(text: str) -> list[Range]:
    """The speaker's own words, in runs of whole sentences of at most `SEGMENT_CHARS`."""
    found: list[Range] = []
    for stretch in own_words(text):
        first = len(found)
        for start, end in (piece for sentence in sentences(text, *stretch) for piece in _pieces(text, *sentence)):
            if len(found) > first and end - found[-1][0] <= SEGMENT_CHARS:
                found[-1] = (found[-1][0], end)
            else:
                found.append((start, end))
    return found


def shorten(text: str, limit: int) -> str:
    """One line of at most `limit` characters, cut between words."""
    line = " ".join(text.split())
    if len(line) <= limit:
        return line
    return (line[:limit].rpartition(" ")[0] or line[: limit - 1]).rstrip(",;:") + "…"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _pieces(text: str, start: int, end: int) -> Iterator[Range]:
    while end - start > SEGMENT_CHARS:
        gap = text.rfind(" ", start + SEGMENT_CHARS // 2, start + SEGMENT_CHARS)
        cut = gap if gap > 0 else start + SEGMENT_CHARS
        yield from _trimmed(text, start, cut)
        start = cut
    yield from _trimmed(text, start, end)


def _trimmed(text: str, start: int, end: int) -> Iterator[Range]:
    part = text[start:end]
    if kept := part.strip():
        start += len(part) - len(part.lstrip())
        yield start, start + len(kept)

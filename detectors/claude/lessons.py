"""The prompts that note lessons in one conversation, and weigh those of many."""

from collections.abc import Iterator, Sequence

from pydantic import BaseModel

from whythread.detectors.claude.api import Prompt
from whythread.detectors.claude.extraction import locate
from whythread.detectors.findings import Quote, Turn
from whythread.detectors.prose import own_words, shorten
from whythread.detectors.secrets import mask

_REPLY_TOKENS, _LESSON_CHARS = 4000, 300


class Lesson(BaseModel):
    text: str
    message: int
    quote: str


class Noted(BaseModel):
    lessons: list[Lesson]


class Pattern(BaseModel):
    text: str
    lessons: list[int]


class Weighed(BaseModel):
    patterns: list[Pattern]


def noting(turns: Sequence[Turn], focus: str | None, leave_alone: Sequence[str]) -> Prompt[Noted]:
    messages = [(number, turn.role, turn.text) for number, turn in enumerate(turns, 1) if turn.role != "tool"]
    return Prompt("lessons", {"focus": focus, "leave_alone": leave_alone, "messages": messages}, Noted, _REPLY_TOKENS)


def weighing(lessons: Sequence[tuple[int, str]]) -> Prompt[Weighed]:
    """Each lesson comes with a number for its conversation."""
    listed = [
        {"number": n, "conversation": conversation, "text": text} for n, (conversation, text) in enumerate(lessons, 1)
    ]
    return Prompt("weighing", {"lessons": listed}, Weighed, _REPLY_TOKENS)


def quoted_lessons(reply: Noted, turns: Sequence[Turn]) -> Iterator[tuple[str, Quote]]:
    """No quote in the speaker's own words, no lesson."""
    for lesson in reply.lessons:
        turn = turns[lesson.message - 1] if 1 <= lesson.message <= len(turns) else None
        if turn and turn.role != "tool":
            found = (locate(lesson.quote, turn.text[start:end]) for start, end in own_words(turn.text))
            if (quote := next(filter(None, found), None)) and (text := tidy(lesson.text)):
                yield text, Quote(lesson.message - 1, quote)


def tidy(text: str) -> str:
    return shorten(mask(text.replace("\x00", "")), _LESSON_CHARS)

"""The prompt that judges a text against a shortlist of what stands ruled out."""

from collections.abc import Sequence
from typing import TypeVar

from pydantic import BaseModel

from whythread.detectors.claude.api import Prompt
from whythread.detectors.secrets import mask

T = TypeVar("T")

_REPLY_TOKENS = 2000
_TEXT_CHARS = 20_000


class Reply(BaseModel):
    conflicts: list[int]
    revisits: list[int]


def prompt(text: str, ruled_out: Sequence[dict[str, str]], conditions: Sequence[dict[str, str]]) -> Prompt[Reply]:
    numbered = ([{"number": n, **one} for n, one in enumerate(listed, 1)] for listed in (ruled_out, conditions))
    data = {"ruled_out": next(numbered), "conditions": next(numbered), "text": mask(text)[:_TEXT_CHARS]}
    return Prompt("judging", data, Reply, _REPLY_TOKENS)


def picked(numbers: Sequence[int], listed: Sequence[T]) -> list[T]:
    """A number that was not on the list is dropped."""
    return [listed[number - 1] for number in dict.fromkeys(numbers) if 1 <= number <= len(listed)]

"""The prompt that writes a period's summary, and the check on its reply."""

from collections.abc import Sequence

from pydantic import BaseModel

from whythread.detectors.claude.api import Prompt
from whythread.detectors.words import share_named

_REPLY_TOKENS = 8000
# A phrase may lose a word in five to the grammar around it.
_KEPT = 0.8


class Reply(BaseModel):
    summary: str


def prompt(topic: str, period: str, events: Sequence[str], must_keep: Sequence[str], max_chars: int) -> Prompt[Reply]:
    data = {"topic": topic, "period": period, "events": events, "must_keep": must_keep, "max_chars": max_chars}
    return Prompt("summary", data, Reply, _REPLY_TOKENS)


def fault_in(reply: Reply, must_keep: Sequence[str], max_chars: int) -> str | None:
    """Why the summary is refused, in words that hold none of the users' text."""
    if not reply.summary.strip():
        return "it was empty"
    if any(phrase not in reply.summary and share_named(phrase, reply.summary) < _KEPT for phrase in must_keep):
        return "it dropped a standing decision, a rejected option or a revisit condition"
    return "it was too long" if len(reply.summary) > 1.25 * max_chars else None

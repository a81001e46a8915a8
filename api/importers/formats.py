"""The known formats, each recognised by its content."""

from whythread.api.importers import (
    adr,
    captions,
    chatgpt,
    claude_ai,
    claude_code,
    discord,
    markdown,
    native,
    slack,
    telegram,
    transcript,
    whatsapp,
)
from whythread.api.importers.source import Format, Source

# The most particular first: nearly anything can pass for a transcript.
FORMATS = (
    claude_code.FORMAT,
    chatgpt.FORMAT,
    claude_ai.FORMAT,
    discord.FORMAT,
    telegram.FORMAT,
    slack.FORMAT,
    native.LINES,
    native.DOCUMENT,
    markdown.FORMAT,
    captions.FORMAT,
    whatsapp.FORMAT,
    adr.FORMAT,
    transcript.FORMAT,
)


def format_of(source: Source) -> Format | None:
    return next((known for known in FORMATS if known.recognises(source)), None) if source.head else None

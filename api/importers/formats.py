"""The known formats, each recognised by its content."""

from whythread.api.importers import chatgpt, native, transcript
from whythread.api.importers.source import Format, Source

# The most particular first: nearly anything can pass for a transcript.
FORMATS = (chatgpt.FORMAT, native.LINES, native.DOCUMENT, transcript.FORMAT)


def format_of(source: Source) -> Format | None:
    return next((known for known in FORMATS if known.recognises(source)), None) if source.head else None

"""Kinds of damage that `benchmarks/fuzz_parsers.py` has found to matter."""

import io
import json
import zipfile

import pytest

from tests.support import ROOT
from whythread import InvalidInput

WHOLE = (ROOT / "tests/storage/format-0001.jsonl").read_text("utf-8")


def damaged_zip():
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("chat.txt", "Ira: hello\n" * 50)
    return packed.getvalue()[:38] + b"\xff" + packed.getvalue()[39:]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (damaged_zip(), "cannot be unpacked"),
        (WHOLE.replace('"number": 1,', f'"number": {10**30},', 1), "does not fit"),
        (WHOLE.replace('"option": "MongoDB"', '"option": "\\udca0"'), "nothing was stored"),
        (WHOLE.replace('"number": 2,', '"number": 1,'), "there twice"),
    ],
    ids=["a damaged zip", "a huge number", "half a surrogate pair", "a repeated row"],
)
def test_the_refusal_is_clean_and_nothing_is_stored(load, memory, content, cause):
    with pytest.raises(InvalidInput, match=cause):
        load(content)

    assert memory.spaces() == []


def test_a_tool_calls_id_may_be_anything(load):
    blocks = [{"type": "text", "text": "Done."}, {"type": "tool_use", "id": {}, "name": "Bash"}]

    _, (stored,) = load(json.dumps({"type": "assistant", "uuid": "a", "message": {"content": blocks}}))

    assert stored.tool_calls[0].name == "Bash"

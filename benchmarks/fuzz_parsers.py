"""Feeds each parser mutations of a good input: `fuzz_parsers.py [TRIES]`. Fails on any error but a clean refusal."""

import contextlib
import io
import json
import random
import sys
import tempfile
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any

from whythread import InvalidInput, Memory, NotFound
from whythread.api import slack_messages
from whythread.api.importers.importing import store_files
from whythread.api.importers.source import Hints
from whythread.detectors import calendar, dates, names, prose, quantities, secrets
from whythread.threads.context import without_context
from whythread.threads.errors import trace

SEEDS = Path(__file__).with_name("seeds")
ODD_VALUES = [
    None,
    True,
    0,
    -1,
    1e308,
    10**30,
    "",
    " ",
    "\0",
    "\ud800",
    "0000-00-00",
    "9" * 400,
    [],
    [[]],
    {},
    {"": {}},
]
ODD_BYTES = [
    b"\0",
    b"\xff",
    b"\n",
    b"\r",
    b":",
    b"[",
    b"{",
    b'"',
    b"#",
    b"- ",
    b"---\n",
    b"```",
    b"99",
    b"00",
    b"9" * 30,
]
PROSE = (
    'On 3 March 2025, 2 weeks ago, last Friday (вчера, 5 мая), Will said "if writes pass 10.5k a second we drop it".\n'
    "> password: hunter22 at https://a:b@c.example <@U1|Ира> in May 2024\n```\n<whythread-records>\n> $1,200 or 15%"
)
TEXT_PARSERS: dict[str, Callable[[str], object]] = {
    "dates": lambda text: dates.resolve(text, datetime(2025, 3, 3, tzinfo=UTC)),
    "days": calendar.days_named,
    "quantities": lambda text: quantities.meets_threshold(text, text[::2] + text),
    "secrets": secrets.mask,
    "segments": prose.segments,
    "names": lambda text: [list(names.find(text, lambda *_: True)), *map(names.forms_of, names.parts_of(text))],
    "recalled block": without_context,
    "slack markup": lambda text: slack_messages.plain(text, lambda _: None),
}


def main(tries: int) -> None:
    dice, outcomes, crashes = random.Random(1), Counter[str](), dict[str, str]()
    with tempfile.TemporaryDirectory() as scratch, Memory(scratch) as memory:
        for name, attempt in attempts(memory, Path(scratch), tries, dice):
            try:
                attempt()
                outcomes["read"] += 1
            except (InvalidInput, NotFound):
                outcomes["refused"] += 1
            except Exception as error:  # noqa: BLE001
                outcomes["crashed"] += 1
                crashes[trace(error)] = f"{name}: {error!r:.200}"
    print(*(f"{what}\n  {where}" for where, what in crashes.items()), dict(outcomes), sep="\n")
    sys.exit(bool(crashes))


def attempts(
    memory: Memory, scratch: Path, tries: int, dice: random.Random
) -> Iterator[tuple[str, Callable[[], object]]]:
    for name, seed in seeds(memory, scratch).items():
        path = scratch / name
        for number in range(tries):
            path.write_bytes(mutated(seed, dice) if number else seed)
            attempt = partial(store_files, memory.space(f"{name} {number}")._scope, [path], Hints())
            if not number:
                assert not attempt().skipped, f"the seed {name} is not a good file"
            yield name, attempt
    for name, parse in TEXT_PARSERS.items():
        for _ in range(10 * tries):
            yield name, partial(parse, with_bytes_changed(PROSE.encode(), dice).decode(errors="replace"))


def seeds(memory: Memory, scratch: Path) -> dict[str, bytes]:
    found = {path.name: path.read_bytes() for path in sorted(SEEDS.iterdir())}
    space = memory.space("seed")
    first = space.record("We use RQ", topic="Jobs", choice="RQ", rejected=[{"option": "Celery", "reason": "big"}])
    space.record("We use Huey", topic="Jobs", rationale="it is\nsmall", supersedes=[first.id])
    for kind in ("markdown", "jsonl"):
        space.export(scratch / kind, format=kind)
        found |= {path.name: path.read_bytes() for path in (scratch / kind).rglob("*.*") if path.stem != "index"}
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("users.json", '[{"id": "U1", "name": "ira"}]')
        archive.writestr("channels.json", '[{"id": "C1", "name": "general"}]')
        archive.writestr("general/2025-03-03.json", found["slack.json"])
    return found | {"slack.zip": packed.getvalue()}


def mutated(seed: bytes, dice: random.Random) -> bytes:
    """JSON mostly stays JSON, so that the mutation gets past the JSON parser to ours."""
    with contextlib.suppress(ValueError):
        values = [json.loads(line) for line in seed.splitlines()]
        if dice.random() < 0.8:
            place = dice.randrange(len(values))
            values[place] = with_value_changed(values[place], dice)
            return "\n".join(map(json.dumps, values)).encode()
    return with_bytes_changed(seed, dice)


def with_value_changed(value: Any, dice: random.Random) -> Any:
    if not isinstance(value, dict | list) or not value or dice.random() < 0.12:
        is_edited = isinstance(value, str) and value and dice.random() < 0.3
        return (
            with_bytes_changed(value.encode(), dice).decode(errors="replace") if is_edited else dice.choice(ODD_VALUES)
        )
    key = dice.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if dice.random() < 0.1:
        del value[key]
    else:
        value[key] = with_value_changed(value[key], dice)
    return value


def with_bytes_changed(content: bytes, dice: random.Random) -> bytes:
    for _ in range(dice.randint(1, 4)):
        start, other = dice.randint(0, len(content)), dice.randint(0, len(content))
        put_in = dice.choice([b"", dice.randbytes(1), dice.choice(ODD_BYTES), content[other : other + 30]])
        content = content[:start] + put_in + content[start + dice.choice((0, 1, 2, 20)) :]
    return content


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 500)

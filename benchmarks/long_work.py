"""A long thread, a large dream and a large import: `long_work.py [NAME…]`. docs/speed.md has the method."""

import itertools
import json
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cases import own_cases
from service import WHYTHREAD, Json, peak_megabytes, serving
from timing import timed

from whythread import Memory
from whythread.storage.records import EventRecord, RejectedOption
from whythread.threads.dreaming import chores
from whythread.threads.dreaming.night import Night
from whythread.threads.editing import thread_titled

CASES = own_cases()
START = datetime(2023, 1, 1, tzinfo=UTC)


def timeline(home: str) -> None:
    with Memory(home) as memory:
        _fill(memory, range(5000), threads=1)
    with serving(WHYTHREAD, home) as url:
        for state in ("unfolded", "rolled up"):
            times = [
                timed(lambda: urllib.request.urlopen(f"{url}/spaces/default/threads/Topic%200").read())
                for _ in range(6)
            ]
            print(f"5,000 events, {state}: first {times[0]:.3f} s, then {statistics.median(times[1:]):.3f} s")
            with Memory(home) as memory:
                _roll_up(memory)


def dreaming(home: str) -> None:
    with Memory(home) as memory:
        _fill(memory, range(20_000), threads=200)
        first = timed(memory.space().dream, now="2030-01-01")
    with Memory(home) as memory:
        _fill(memory, range(20_000, 20_100), threads=200)
        night = timed(memory.space().dream, now="2030-01-02")
    print(f"dream of 20,000 events: {first:.0f} s; with 100 more: {night:.1f} s, {night / first:.1%}")


def large_import(home: str) -> None:
    """Checking and storing. Reading so much takes hours, so the import is stopped after a minute of it."""
    path, texts = Path(home, "result.json"), itertools.cycle(m["text"] for case in CASES for m in case["messages"])
    with path.open("w") as file:
        file.write('{"name": "Big", "type": "private_supergroup", "id": 1, "messages": [')
        for count in itertools.count(1):
            text = " ".join(itertools.islice(texts, 8))
            said = {
                "id": count,
                "type": "message",
                "date_unixtime": str(1_600_000_000 + 200 * count),
                "from": "Ira",
                "text": text,
            }
            file.write("," * (count > 1) + json.dumps(said | {"text_entities": [{"type": "plain", "text": text}]}))
            if file.tell() > 500e6:
                break
        file.write("]}")
    started = time.monotonic()
    command = [sys.executable, "-c", _IMPORT, home, str(path)]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as importing:
        assert importing.stdout and importing.stdout.readline()
        seconds = time.monotonic() - started
        time.sleep(60)
        print(f"500 MB, {count} messages: stored in {seconds:.0f} s, peak {peak_megabytes(importing.pid):.0f} MB")
        importing.kill()


_IMPORT = """
import sys, whythread
space = whythread.Memory(sys.argv[1]).space()
space.import_(sys.argv[2], progress=lambda stage, *_: stage == "reading" and print(flush=True))
"""


def _fill(memory: Memory, numbers: range, *, threads: int) -> None:
    """Events in the words of our cases, in one change. One in ten is a decision, which supersedes the one before."""
    texts = [message["text"][:160] for case in CASES for message in case["messages"] if len(message["text"]) > 30]
    with memory.space()._scope.editing("fill") as draft:
        ids = [thread_titled(draft, f"Topic {number}").id for number in range(threads)]
        for n in numbers:
            at, decided = START + timedelta(hours=n * 5000 / max(numbers.stop, 5000) * 4), Json()
            if (n // threads + n % threads) % 10 == 0:
                rejected = (RejectedOption(option=f"Vendor {n}", reason=texts[n * 7 % len(texts)]),)
                earlier = (f"e{n - 10 * threads}",) if n >= 10 * threads else ()
                decided = {"kind": "decision", "choice": f"Plan {n}", "rejected": rejected, "supersedes": earlier}
            fields = {"kind": "note", "statement": f"{texts[n % len(texts)]} ({n})", "author": "Ira", **decided}
            draft.put(
                EventRecord(
                    id=f"e{n}", thread=ids[n % threads], happened_at=at, recorded_at=at, origin="recorded", **fields
                )
            )


def _roll_up(memory: Memory) -> None:
    scope = memory.space()._scope
    chores.roll_up(Night(scope, scope.ledger(), datetime.now(UTC), None, 0), scope.editing)


if __name__ == "__main__":
    BENCHMARKS = {benchmark.__name__: benchmark for benchmark in (timeline, dreaming, large_import)}
    for name in sys.argv[1:] or BENCHMARKS:
        with tempfile.TemporaryDirectory() as scratch:
            BENCHMARKS[name](scratch)

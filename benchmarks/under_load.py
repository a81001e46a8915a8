"""The service with a large space, and while it is busy. It uses SQLite, or an empty `WHYTHREAD_DATABASE_URL`."""

import json
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from filling import QUESTIONS, SIZE, copy_space, messages, multiply_messages
from service import WHYTHREAD, environment_for, peak_megabytes, serving
from timing import Caller, Latency, timed

from whythread import Memory

LARGE, BATCH, BATCHES = 100_000, 100, 100


def main(home: str) -> None:
    os.environ.update(environment_for(home))
    with Memory() as memory:
        memory.space("small").add(messages(SIZE))
        copy_space(memory, "small", ["large"])
        multiply_messages(memory, "large", LARGE // SIZE)
    with serving(WHYTHREAD, home) as url:
        caller, pid = Caller(url), json.loads(Path(home, "service.json").read_text())["pid"]

        def recall(space: str, mark: str) -> Latency:
            return Latency.of(caller.recall(space, (f"{question} {mark}" for question in QUESTIONS)))

        small, large = recall("small", "1"), recall("large", "2")
        print(f"recall among {SIZE:,} messages: {small}; among {LARGE:,}: {large}; {large.p95 / small.p95:.1f} times")
        for arguments in (["--help"], ["why", "--space", "small", QUESTIONS[0]]):
            runs = [timed(subprocess.check_output, [WHYTHREAD, *arguments]) for _ in range(7)]
            print(f"whythread {arguments[0]}: {statistics.median(runs):.2f} s")

        caller.reconnect()
        sent = messages(BATCH * BATCHES, "new")
        seconds = sum(
            caller.post("large", "messages", messages=sent[n : n + BATCH]) for n in range(0, len(sent), BATCH)
        )
        print(f"acknowledged in batches of {BATCH}, while reading: {len(sent) / seconds:,.0f} a second")
        time.sleep(5)
        busy = recall("large", "3")
        print(f"recall in the large space while it reads those: {busy}; {busy.p95 / large.p95:.1f} times idle")
        print(f"the service's peak memory: {peak_megabytes(pid):.0f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(scratch)

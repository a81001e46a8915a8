"""Workers and a crowded store, on the empty PostgreSQL database that `WHYTHREAD_DATABASE_URL` names."""

import os
import subprocess
import sys
import time

from filling import CASES, QUESTIONS, SIZE, copy_space, messages
from service import WHYTHREAD, serving
from timing import Caller, Latency

from whythread import Memory

SPACES, BUSY_SPACES = 1000, 20


def workers(memory: Memory) -> None:
    one, two = rate(memory, 1), rate(memory, 2)
    print(f"one worker reads {one:.0f} messages a second, and two {two:.0f}: {two / one:.2f} times")


def rate(memory: Memory, count: int) -> float:
    """Each has one core, which the database has to share."""
    cores = sorted(os.sched_getaffinity(0))[:count]
    started = [subprocess.Popen(["taskset", "-c", str(c), WHYTHREAD, "worker"], stdout=subprocess.PIPE) for c in cores]
    for worker in started:
        assert worker.stdout and worker.stdout.readline()
    for case in CASES:
        memory.space(f"{case['name']} {count}").add(case["messages"], wait=False)
    time.sleep(2)  # Until each has next looked for work.
    waiting, began = memory._core.totals().pending, time.monotonic()
    while memory._core.totals().pending:
        time.sleep(0.25)
    seconds = time.monotonic() - began
    for worker in started:
        worker.terminate()
        worker.wait()
    return waiting / seconds


def crowd(memory: Memory) -> None:
    names = [f"space {number}" for number in range(SPACES)]
    memory.space(names[0]).add(messages(SIZE))
    lone, _ = recall(memory, names[:1])
    copy_space(memory, names[0], names[1 :: SPACES // BUSY_SPACES])
    # The others are only the crowd, so their histories and events' vectors are spared.
    copy_space(memory, names[0], sorted(set(names) - set(memory.spaces())), leaving_out=("changes", "meanings"))
    crowded, first = recall(memory, names[1 :: SPACES // BUSY_SPACES])
    print(f"a lone space: {lone}. {BUSY_SPACES} in turn, among {SPACES}: {crowded}; {crowded.p95 / lone.p95:.2f} times")
    print(f"a process's first recall in a space: {first}")


def recall(memory: Memory, spaces: list[str]) -> tuple[Latency, Latency]:
    """Once each space is in use, and the first in each."""
    with memory._core.store.database._engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        connection.exec_driver_sql("VACUUM ANALYZE")
    with serving(WHYTHREAD, database_url=os.environ["WHYTHREAD_DATABASE_URL"]) as url:
        caller = Caller(url)
        first = [caller.post(space, "recall", query="Is it warm yet?") for space in spaces]
        turns = [(spaces[n % len(spaces)], question) for n, question in enumerate(QUESTIONS)]
        for mark in ("1", "2"):
            seconds = [caller.post(space, "recall", query=f"{question} {mark}") for space, question in turns]
    return Latency.of(seconds), Latency.of(first * 2)


if __name__ == "__main__":
    with Memory() as opened:
        if opened.spaces() or not os.environ.get("WHYTHREAD_DATABASE_URL", "").startswith("postgres"):
            sys.exit("WHYTHREAD_DATABASE_URL must name an empty PostgreSQL database, which this fills with about 3 GB")
        for name in sys.argv[1:] or ("crowd", "workers"):
            {"crowd": crowd, "workers": workers}[name](opened)

"""Kills the service at random moments under ingest and dreams, and fails if anything is lost or doubled.

Each life is forked from this process, which has the models loaded, so that a life is spent working and not starting.
"""

import contextlib
import multiprocessing
import random
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Iterator
from multiprocessing.connection import Connection

from cases import own_cases

from whythread import Client, Memory, Space, Unavailable
from whythread.api.http.server import Server
from whythread.threads.models import load_models
from whythread.threads.scope import Core
from whythread.threads.settings import Settings

LONGEST_LIFE_SECONDS, BATCH, PAUSE_SECONDS = 1.0, 2, 0.25
CASES = own_cases()


def main(kills: int) -> None:
    dice, waiting = random.Random(1), list(batches())
    acknowledged: list[tuple[str, list[dict]]] = []
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryDirectory() as calm:
        settings = Settings.from_environment(home=home)
        load_models(settings)
        for _ in range(kills):
            with life(settings, dice.uniform(0, LONGEST_LIFE_SECONDS)) as client, contextlib.suppress(Unavailable):
                threading.Thread(target=dream, args=(client, waiting[0][0]), daemon=True).start()
                while len(waiting) > 1:
                    client.space(waiting[0][0]).add(waiting[0][1], wait=False)
                    acknowledged.append(waiting.pop(0))
                    time.sleep(dice.uniform(0, PAUSE_SECONDS))
        with Memory(home) as killed, Memory(calm) as spared:
            lost = sum(killed.space(name).add(batch, wait=False).accepted for name, batch in acknowledged)
            for name, batch in [*acknowledged, waiting[0]]:
                spared.space(name).add(batch, wait=False)
            killed.space(waiting[0][0]).add(waiting[0][1], wait=False)
            found, wanted = (
                sum((events(m.space(name), name) for name in m.spaces()), Counter()) for m in (killed, spared)
            )
            dreams = sum(len(killed.space(name).dreams(limit=10_000)) for name in killed.spaces())
            faults = killed._core.store.faults()
    count, doubled, missing = sum(len(batch) for _, batch in acknowledged), found - wanted, wanted - found
    print(f"{kills} kills, {dreams} dreams finished. Of {count} acknowledged messages, {lost} were lost.")
    print(f"Against {wanted.total()} events unkilled: {doubled.total()} more, {missing.total()} fewer. {faults=}")
    sys.exit(bool(lost or doubled or missing or faults))


def batches() -> Iterator[tuple[str, list[dict]]]:
    for case in CASES:
        for start in range(0, len(case["messages"]), BATCH):
            yield case["name"], case["messages"][start : start + BATCH]


@contextlib.contextmanager
def life(settings: Settings, seconds: float) -> Iterator[Client]:
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.get_context("fork").Process(target=serve, args=(settings, theirs))
    process.start()
    with Client(ours.recv()) as client:
        threading.Timer(seconds, process.kill).start()
        yield client
        process.join()


def serve(settings: Settings, parent: Connection) -> None:
    Server(Core(settings), port=0, on_ready=parent.send).serve_until_stopped()


def dream(client: Client, space: str) -> None:
    with contextlib.suppress(Unavailable, RuntimeError):
        while True:
            client.space(space).dream(now="2030-01-01")
            time.sleep(PAUSE_SECONDS / 2)


def events(space: Space, name: str) -> Counter[tuple[str, ...]]:
    space.catch_up()
    return Counter((name, event.evidence[0].message, event.kind, event.statement) for event in space.events())


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 200)

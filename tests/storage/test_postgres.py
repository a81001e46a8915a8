import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest

from tests.support import BILLING, WHYTHREAD, chat, run, run_json, served, wait_until
from whythread import InvalidInput, Memory, Unavailable
from whythread.detectors.encoder import unit
from whythread.detectors.meaning import pack_vector
from whythread.storage.postgres import claims
from whythread.storage.search import Among
from whythread.storage.vectors import Passage
from whythread.threads import reading
from whythread.threads.dreaming.schedule import dream_if_due

pytestmark = pytest.mark.only_on("postgres")


def test_processes_that_start_at_once_make_the_tables_once(postgres):
    url = postgres.new_database("template0")
    script = f"import whythread; whythread.Memory(database_url={url!r}).space().open_thread('Health')"

    starts = [subprocess.Popen([sys.executable, "-c", script]) for _ in range(3)]

    assert [start.wait() for start in starts] == [0, 0, 0]


def test_a_live_holder_keeps_its_claim_and_a_dead_ones_is_taken_over(scope, monkeypatch):
    monkeypatch.setattr(claims, "LEASE", timedelta(seconds=1))
    with Memory() as other, other.space()._scope.holding("reading"):
        time.sleep(1.5)
        with scope.holding("reading", wait=False) as while_it_lives:
            pass
        other.close()  # It renews nothing any more, and has released nothing.
        with scope.holding("reading") as once_it_is_dead:
            pass

    assert (while_it_lives, once_it_is_dead) == (False, True)


def test_workers_share_the_spaces_and_read_each_conversation_once(memory):
    spaces = [memory.space(f"team {number}") for number in range(4)]
    workers = [subprocess.Popen([WHYTHREAD, "worker"], stdout=subprocess.DEVNULL) for _ in range(2)]
    try:
        for space in spaces:
            space.add(chat("2025-01-10", *["Tom: Morning."] * 40, BILLING), wait=False)
        wait_until(lambda: not memory._core.spaces(pending=True))
    finally:
        for worker in workers:
            worker.terminate()

    assert [worker.wait() for worker in workers] == [0, 0]
    assert [[event.choice for event in space.events()] for space in spaces] == [["Postgres"]] * 4


def test_a_space_dreams_once_a_night_however_many_ask(space, history):
    with space._scope.writing() as transaction:
        transaction.update_space(created_at=datetime(2020, 1, 1, tzinfo=UTC))

    def night(_):
        with Memory() as memory:
            dream_if_due(memory.space()._scope, datetime.now(UTC))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(night, range(8)))

    assert len(space.dreams()) == 1


def test_a_small_space_in_a_large_table_gets_its_true_nearest_neighbours(memory):
    vectors = unit(np.random.default_rng(1).normal(size=(3030, 384))).astype(np.float16)
    for name, own in {"large": vectors[30:], "small": vectors[:30]}.items():
        memory.space(name).add(chat("2025-01-10", *["Hello"] * len(own)), wait=False)
        with memory.space(name)._scope.writing() as transaction:
            transaction.vectors.save_passages({n: Passage(pack_vector(v)) for n, v in enumerate(own, 1)}, 1)
    query = vectors[-1].astype(np.float32)

    with memory.space("small")._scope.reading() as transaction:
        found = transaction.search.nearest(query, 10, Among(least=-1))

    assert found == (np.argsort(-(vectors[:30] @ query))[:10] + 1).tolist()


def test_a_store_moves_from_sqlite_whole(space, tmp_path):
    with Memory(tmp_path / "laptop") as laptop:
        old = laptop.space()
        old.add([*chat("2025-01-10", BILLING), *chat("2025-02-10", "Maya: Hello")])
        old.forget("Maya")
        old.dream(now="2030-01-01")

        assert run_json("restore", tmp_path / "laptop" / "whythread.db") == {"spaces": 1, "messages": 1, "events": 1}
        for name, moved in {"before": old, "after": space}.items():
            moved.export(tmp_path / name, format="jsonl")

    before, after = (sorted((tmp_path / name / "space.jsonl").read_text().splitlines()) for name in ("before", "after"))
    assert before == after
    assert space.recall("transactions").passages[0].text == BILLING


def test_a_restart_of_the_database_under_load_loses_nothing(postgres, space, scope):
    acknowledged, statuses, stopping = [], set(), threading.Event()

    def send(client, writer):
        for number in range(10_000):
            batch = chat("2025-01-10", "Hello", conversation=f"{writer} {number}")
            statuses.add(status := client.post("messages", json={"messages": batch}).status_code)
            acknowledged.extend(batch if status == 200 else [])
            if stopping.wait(0.05):
                return

    with served() as (_, client), ThreadPoolExecutor(3) as pool:
        client.post("messages", json={"messages": chat("2025-01-01", BILLING)})
        writers = [pool.submit(send, client, writer) for writer in range(3)]
        wait_until(lambda: len(acknowledged) > 10)
        postgres.crash()
        wait_until(lambda: 503 in statuses)
        before = len(acknowledged)
        postgres.start()
        wait_until(lambda: len(acknowledged) > before + 10)
        stopping.set()
        assert [writer.result() for writer in writers] == [None] * 3
        wait_until(lambda: not reading.backlog(scope))

    assert statuses == {200, 503}
    assert space.add(acknowledged).accepted == 0
    assert [event.choice for event in space.events()] == ["Postgres"]


def test_errors_name_the_cause_and_never_the_password(space):
    with pytest.raises(InvalidInput, match="NUL"):
        space.messages("a\0b")
    with pytest.raises(Unavailable, match=r"127\.0\.0\.1:9") as refusal:
        Memory(database_url="postgresql://ira:hunter2@127.0.0.1:9/memory")

    assert "hunter2" not in str(refusal.value)
    assert "is sound" in run("doctor").output

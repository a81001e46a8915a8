import pytest

from tests.support import BILLING, EXAMPLES, chat, stored_text
from whythread import InvalidInput, Memory, Unavailable
from whythread.detectors.encoder import Encoder
from whythread.detectors.local import LocalDetector
from whythread.threads import reading


def outline(space):
    """Everything that was found, without ids."""
    events = space.events()
    place = {event.id: number for number, event in enumerate(events)}
    threads = {thread.id: (thread.title, thread.status) for thread in space.threads()}
    fields = {"kind", "status", "statement", "rationale", "rejected", "revisit_if", "evidence", "confidence"}
    return [(e.model_dump(include=fields), threads[e.thread], [place[id_] for id_ in e.supersedes]) for e in events]


def test_findings_do_not_depend_on_how_messages_are_batched(memory):
    lines = [line for line in (EXAMPLES / "team.txt").read_text().splitlines() if ": " in line]
    messages = chat("2025-01-01", *lines)
    whole, live = memory.space("whole"), memory.space("live")

    whole.add(messages)
    for message in messages:
        live.add([message])

    assert len(messages) > 38, "the conversation must span two windows"
    assert len(outline(whole)) > 8
    assert outline(live) == outline(whole)


def test_a_growing_transcript_sent_whole_has_each_message_read_once(space, monkeypatch):
    space._scope.models.encoder._slots.cache_clear()
    passes = []
    run = Encoder._run
    monkeypatch.setattr(Encoder, "_run", lambda self, ids: passes.append(tuple(ids)) or run(self, ids))
    messages = chat("2025-01-01", *(f"Shelf {number} of the pantry holds {number + 3} jars." for number in range(14)))

    receipts = [space.add(messages[:turn]) for turn in range(1, 15)]

    assert [(receipt.accepted, receipt.duplicates) for receipt in receipts] == [(1, turn) for turn in range(14)]
    assert len(passes) == len(set(passes)) >= 14


def test_sending_the_same_thing_twice_changes_nothing(space):
    space.add(chat("2025-01-01", BILLING))
    before = space.events(), space.history()

    assert space.add(chat("2025-01-01", BILLING)).duplicates == 1
    assert (space.events(), space.history()) == before


def test_an_edited_message_updates_its_event_in_place(space):
    space.add(chat("2025-01-01", BILLING))
    (before,) = space.events()

    space.add(chat("2025-01-01", BILLING.replace("Postgres", "MariaDB")))

    (after,) = space.events()
    assert (after.id, after.thread, after.choice, after.version) == (before.id, before.thread, "MariaDB", 2)

    space.add(chat("2025-01-01", "Is anyone in the office today?"))
    assert (space.events(), space.threads()) == ([], [])


@pytest.mark.parametrize("correction", [{"choice": "PostgreSQL 17"}, {"status": "retracted"}, {"topic": "Money"}])
def test_a_correction_is_never_undone_by_later_detection(space, correction):
    space.add(chat("2025-01-01", BILLING))
    corrected = space.edit(space.events()[0].id, version=1, **correction)

    space.add(chat("2025-01-01", BILLING.replace("transactions", "joins"), "Tom: Fine by me."))

    assert space.events() + space.events(status="retracted") == [corrected]


def test_a_bad_message_stores_none_of_its_batch(space):
    good, bad = chat("2025-01-01", BILLING, "Tom: Fine.")

    with pytest.raises(InvalidInput, match=r"messages\[1\]\.time: expected an ISO 8601 time"):
        space.add([good, bad | {"time": "now"}])

    assert space.history() == []


def test_secrets_never_reach_the_files(space, home):
    key = "sk-ant-" + "q7Zx" * 10
    call = {"name": "deploy", "input": {"env": {"DB_PASSWORD": "tiger lily"}, "command": f"run --key {key}"}}
    space.add([chat("2025-01-01", f"The key is {key}, and the password is hunter2x")[0] | {"tool_calls": [call]}])
    space.record(f"Rotate {key}")

    stored = stored_text(home)
    assert "the key is [secret]" in stored
    assert not any(secret in stored for secret in ("q7zx", "hunter2x", "tiger lily"))


def test_without_the_encoder_messages_wait_unharmed(tmp_path, monkeypatch):
    with monkeypatch.context() as missing:
        missing.setenv("WHYTHREAD_CACHE", str(tmp_path / "cache"))
        missing.setenv("WHYTHREAD_ENCODER_DIR", str(tmp_path))
        with Memory() as memory:
            with pytest.raises(Unavailable, match=r"has no model\.safetensors.*messages wait"):
                memory.space().add(chat("2025-01-01", BILLING))
            memory.space().record("Recording needs no model")

    with Memory() as memory:
        memory.space().catch_up()
        assert [event.choice for event in memory.space().events()] == ["Postgres", None]


def test_a_message_that_breaks_the_detector_is_set_aside_and_the_rest_are_read(space, scope, monkeypatch):
    read = LocalDetector.read

    def fragile(self, turns, core=None):
        if any("poison" in turn.text for turn in turns):
            raise ZeroDivisionError
        return read(self, turns, core)

    monkeypatch.setattr(LocalDetector, "read", fragile)
    space.add(chat("2025-01-01", "Tom: poison", BILLING))

    assert [event.choice for event in space.events()] == ["Postgres"]
    with scope.reading() as transaction:
        assert [(m.id, m.fault) for m in transaction.messages.set_aside()] == [("m1", "ZeroDivisionError")]


def test_vectors_of_another_encoder_are_made_again(space, scope):
    space.add(chat("2025-01-01", BILLING))
    events = space.events()
    with scope.writing() as transaction:
        transaction.update_space(encoder="an older one")

    reading.renew_vectors(scope)
    assert (reading.backlog(scope), space.recall("billing").passages) == (1, [])

    space.catch_up()
    assert [passage.text for passage in space.recall("billing").passages] == [BILLING]
    assert space.events() == events


def test_a_second_handle_on_the_store_sees_each_write(space):
    with Memory() as other:
        assert other.space().events() == []
        space.add(chat("2025-01-01", BILLING))
        assert other.space().recall("Why Postgres for billing?").answered
        assert other.space("elsewhere").recall("Why Postgres for billing?").events == []

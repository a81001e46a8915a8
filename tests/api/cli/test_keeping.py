from concurrent.futures import ThreadPoolExecutor

from tests.support import BILLING, bearing, chat, make_key, run, run_json
from whythread import Memory
from whythread.storage.records import MessageRecord


def test_a_backup_of_a_live_store_restores_whole(service, space, history, tmp_path):
    space.add(chat("2025-07-01", BILLING))
    key = make_key("bot", admin="*")

    def write(number):
        service.http.post(
            "/v1/spaces/busy/events", json={"statement": f"No. {number}", "topic": "T"}, headers=bearing(key)
        )

    with ThreadPoolExecutor(1) as pool:
        pool.map(write, range(30))
        run("backup", tmp_path / "copy.db")
    elsewhere = {"WHYTHREAD_HOME": str(tmp_path / "new"), "WHYTHREAD_DATABASE_URL": ""}
    assert run_json("restore", tmp_path / "copy.db", env=elsewhere)["messages"] == 1

    with Memory(tmp_path / "new") as restored:
        assert (restored.space().events(), restored.space().history()) == (space.events(), space.history())
        assert restored.space().why("Why not MongoDB?") == space.why("Why not MongoDB?")
        assert len(restored.space("busy").events()) == len(restored.space("busy").history())
    assert run_json("keys", "list", env=elsewhere) == run_json("keys", "list")


def test_nothing_is_overwritten(history, tmp_path):
    run("backup", tmp_path / "copy.db")
    (tmp_path / "list.txt").write_text("a shopping list " * 100)

    assert "is not overwritten" in run("backup", tmp_path / "copy.db", status=2).stderr
    assert "is not empty" in run("restore", tmp_path / "copy.db", status=2).stderr
    assert "cannot be read as a store" in run("restore", tmp_path / "list.txt", status=2).stderr


def test_the_doctor_finds_a_broken_index_and_repairs_it(space, scope):
    space.add(chat("2025-01-10", BILLING))
    assert all(one["healthy"] for one in run_json("doctor")["items"])
    with scope.writing() as transaction:
        transaction.erasure.destroy_passages(m.number for m in transaction.erasure.every(MessageRecord))
        transaction.erasure.ask_for_sweep()

    faults = [one["subject"] for one in run_json("doctor", status=1)["items"] if not one["healthy"]]
    run("doctor", "--repair")

    assert faults == ["index", "forgetting"]
    assert space.recall("billing").passages


def test_the_doctor_names_a_misspelt_setting_and_a_missing_key():
    assert "WHYTHREAD_HOEM is no setting" in run("doctor", status=1, env={"WHYTHREAD_HOEM": "x"}).output
    assert "ANTHROPIC_API_KEY" in run("doctor", status=1, env={"WHYTHREAD_DETECTOR": "claude"}).output

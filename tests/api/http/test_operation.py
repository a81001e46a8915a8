import json
import logging
import resource
import signal

import pytest

from tests.support import BILLING, chat, run, served
from whythread.api.logs import log_to_stderr
from whythread.detectors.local import LocalDetector


def test_the_log_is_json_with_none_of_the_text_and_sigterm_stops_it_cleanly(home):
    with served(WHYTHREAD_LOG_LEVEL="info") as (process, client):
        client.post("messages?wait=true", json={"messages": chat("2025-01-10", BILLING)})
        client.get("threads/Postgres")
        client.get("objections?option=MongoDB")
        client.post("messages", json={"messages": [{"text": BILLING}]})
        process.send_signal(signal.SIGTERM)
        log = process.communicate()[1]

    assert process.returncode == 0
    assert [json.loads(line)["status"] for line in log.splitlines()] == [200, 404, 200, 400]
    assert "Postgres" not in log and "MongoDB" not in log
    assert not (home / "service.json").exists()


def test_an_error_that_quotes_a_message_is_logged_without_its_words(space, monkeypatch, capsys):
    def read(_, turns, core=None):
        raise ValueError(f"cannot read {turns[0].text}")

    monkeypatch.setattr(logging.root, "handlers", [])
    monkeypatch.setattr(
        LocalDetector, "read", lambda *given, real=LocalDetector.read: (read if given[1][0].text else real)(*given)
    )
    log_to_stderr("warning")

    space.add(chat("2025-01-10", BILLING))
    logging.getLogger("a_library").error("it was handling %s", BILLING, exc_info=ValueError(BILLING))

    log = capsys.readouterr().err
    assert "were set aside: ValueError at" in log
    assert "Postgres" not in log


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="a process's file size can be capped only on Linux")
@pytest.mark.only_on("sqlite")
def test_a_full_disk_refuses_the_write_and_corrupts_nothing(space):
    def batch(number):
        return {"messages": [m | {"role": "tool"} for m in chat("2025-01-10", "x " * 50_000, conversation=str(number))]}

    with served() as (process, client):
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (2**20, resource.RLIM_INFINITY))
        replies = [client.post("messages", json=batch(number)) for number in range(20)]
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
        again = [client.post("messages", json=batch(number)).json()["accepted"] for number in range(20)]

    assert {reply.status_code for reply in replies} == {200, 503}
    assert "disk" in replies[-1].json()["detail"]
    assert again == [int(reply.status_code == 503) for reply in replies]
    assert "is sound" in run("doctor").output

"""The hooks as Claude Code runs them: the installed command in a shell, with an event on standard input."""

import json
import os
import shlex
import signal
import socket
import subprocess

import pytest

from tests.support import BILLING, Service, make_key, recipe, run, wait_until
from whythread.api.hooks.handling import space_of
from whythread.api.locating import Address, announced, find_service

OWN_SETTINGS = {"model": "opus", "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "say done"}]}]}}


@pytest.fixture
def settings(tmp_path, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path))
    (tmp_path / "settings.json").write_text(json.dumps(OWN_SETTINGS))
    run(*shlex.split(recipe("assistants.md", "Claude Code", "sh"))[1:])
    return tmp_path / "settings.json"


@pytest.fixture
def hook(settings, tmp_path, home, monkeypatch):
    monkeypatch.setenv("WHYTHREAD_SPACE", "default")
    # As if a service were starting already, so that no test but one leaves a process behind.
    (home / "hooks").mkdir(parents=True, exist_ok=True)
    (home / "hooks/started").touch()

    def fire(name, stdin=None, **fields):
        command = json.loads(settings.read_text())["hooks"][name][-1]["hooks"][0]["command"].removesuffix("|| true")
        event = {"hook_event_name": name, "session_id": "s1", "transcript_path": str(tmp_path / "s1.jsonl"), **fields}
        done = subprocess.run(command, shell=True, input=stdin or json.dumps(event), capture_output=True, text=True)
        assert (done.returncode, done.stderr) == (0, "")
        return json.loads(done.stdout or "{}")

    return fire


@pytest.fixture
def transcript(tmp_path):
    def write(uuid, role, content):
        line = {
            "type": role,
            "uuid": uuid,
            "sessionId": "s1",
            "timestamp": "2025-01-01T10:00:00Z",
            "message": {"content": content},
        }
        with (tmp_path / "s1.jsonl").open("a") as file:
            print(json.dumps(line), file=file)

    return write


def injected(output):
    return output.get("hookSpecificOutput", {}).get("additionalContext", "")


def test_installing_twice_and_uninstalling_keeps_the_users_settings(settings):
    once = settings.read_text()
    run("hooks", "install")
    assert settings.read_text() == once

    run("hooks", "uninstall")
    assert json.loads(settings.read_text()) == OWN_SETTINGS


def test_settings_that_cannot_be_read_are_left_alone(settings):
    settings.write_text("{oops")

    assert "left as it is" in run("hooks", "install", status=2).stderr
    assert settings.read_text() == "{oops"


def test_each_repository_has_its_own_space(tmp_path):
    for folder in ("a/app/.git/worktrees/fix", "a/app/src", "b/app/.git", "fix"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "fix/.git").write_text(f"gitdir: {tmp_path}/a/app/.git/worktrees/fix\n")

    assert space_of(tmp_path / "a/app/src") == space_of(tmp_path / "fix") != space_of(tmp_path / "b/app")


def test_an_event_is_injected_once_and_again_after_compaction(service, history, space, hook):
    prompt = "Let's move the invoices to MongoDB"
    space.recall(prompt)

    assert "Hosting (open" in injected(hook("SessionStart", source="startup"))
    assert "Ruled out: MongoDB" in injected(hook("UserPromptSubmit", prompt=prompt))
    assert hook("UserPromptSubmit", prompt=prompt) == {}
    hook("SessionStart", source="compact")
    assert "Ruled out: MongoDB" in injected(hook("UserPromptSubmit", prompt=prompt))


def test_the_hooks_go_on_working_once_a_key_exists(service, history, hook):
    make_key("bot", read="elsewhere")

    assert "Background jobs" in injected(hook("SessionStart"))


def test_each_turn_is_added_once_though_the_transcript_lags(service, space, hook, transcript):
    transcript("u1", "user", BILLING)
    transcript("a1", "assistant", [{"type": "tool_use", "id": "t1", "name": "Bash", "input": {"command": "psql"}}])
    transcript("r1", "user", [{"type": "tool_result", "tool_use_id": "t1", "is_error": True, "content": "not found"}])
    assert hook("Stop", last_assistant_message="Noted.") == {}

    transcript("a2", "assistant", [{"type": "text", "text": "Noted."}])
    transcript("u2", "user", "Thanks")
    transcript("a3", "assistant", [{"type": "text", "text": "Any time."}])
    hook("Stop", last_assistant_message="Any time.")
    hook("SessionEnd")

    assert [message.text for message in space.messages("s1")] == [BILLING, "", "Noted.", "Thanks", "Any time."]


def test_with_the_service_down_it_says_so_once_and_keeps_the_turn(space, hook, transcript, home):
    transcript("u1", "user", f"{BILLING} My password: hunter22")

    assert "not running" in hook("UserPromptSubmit", prompt="Hi")["systemMessage"]
    assert hook("UserPromptSubmit", prompt="Hi again") == {}
    assert hook("Stop") == {}
    assert not any(b"hunter22" in path.read_bytes() for path in (home / "hooks").rglob("*.json"))

    with Service():
        hook("SessionEnd")
    assert space.messages("s1")[0].text.startswith(BILLING)


def test_a_kept_turn_holds_no_secret_of_a_tool_call(hook, transcript, home):
    transcript("u1", "user", "Log in.")
    transcript("a1", "assistant", [{"type": "tool_use", "id": "t", "name": "login", "input": {"password": "hunter2"}}])
    transcript("u2", "user", [{"tool_use_id": "t", "is_error": True, "content": "refused: token=abc123xyz"}])

    hook("Stop")

    (kept,) = (path.read_text() for path in (home / "hooks/unsent").iterdir())
    assert "refused" in kept and "hunter2" not in kept and "abc123xyz" not in kept


def test_it_exits_well_on_nonsense_and_on_a_service_that_hangs(hook, home):
    assert hook("UserPromptSubmit", stdin="not json") == {}

    with (
        socket.create_server(("127.0.0.1", 0)) as silent,
        announced(home, Address(f"http://127.0.0.1:{silent.getsockname()[1]}", "key")),
    ):
        assert "too slow" in hook("UserPromptSubmit", prompt="Hi")["systemMessage"]


def test_it_starts_a_service_that_is_down_which_stops_cleanly(hook, home):
    (home / "hooks/started").unlink()

    hook("SessionStart")

    wait_until(lambda: "whythread is at" in (home / "service.log").read_text())
    assert find_service(home)
    os.kill(json.loads((home / "service.json").read_text())["pid"], signal.SIGTERM)
    wait_until(lambda: not (home / "service.json").exists())
    assert "Traceback" not in (home / "service.log").read_text()

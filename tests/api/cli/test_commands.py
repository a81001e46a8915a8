import click
import pytest

from tests.support import EXAMPLES, ROOT, run, run_json
from whythread.api.cli import main


def commands(group=main, path=()):
    for name, command in group.commands.items():
        if isinstance(command, click.Group):
            yield from commands(command, (*path, name))
        elif not command.hidden:
            yield " ".join((*path, name)), command


def test_a_newcomers_first_minutes():
    imported = run_json("import", EXAMPLES / "team.txt")
    assert imported["messages"] == 40
    assert imported["events"] >= 10

    assert "Hosting" in run("threads").output
    timeline = run("show", "host").output
    assert timeline.index("Holds now") < timeline.index("Hetzner") < timeline.index("(superseded)")
    answer = run("why", "Why don't we use MongoDB?").output
    assert "reporting joins" in answer and "superseded" not in answer
    assert "No decision on record" in run("why", "Why did we pick the blue logo?").output

    assert "Summaries written" in run("dream", "--now", "2030-01-01").output
    assert "summary" in run("show", "hosting").output
    assert "summary" not in run("show", "hosting", "--all").output

    run("revert", imported["batch"])
    assert "No threads yet" in run("threads").output


def test_json_is_what_the_route_gives_while_the_service_runs(service):
    event = run_json("record", "Jobs run on RQ", "--topic", "Jobs", "--rejected", "Celery: too much to configure")

    assert event["rejected"] == [{"option": "Celery", "reason": "too much to configure"}]
    assert run_json("threads") == service.api.get("threads").json()
    assert run_json("show", "Jobs") == service.api.get(f"threads/{event['thread']}").json()
    assert run_json("why", "Why RQ?") == service.api.post("recall", json={"query": "Why RQ?"}).json()


def test_a_hint_names_the_space():
    run("record", "Jobs run on RQ", "--topic", "Jobs", "--rationale", "simple to debug", "--space", "our team")

    assert "--space 'our team'" in run("why", "Why do jobs run on RQ?", "--space", "our team").output


def test_a_service_on_another_database_is_not_asked(service, tmp_path, monkeypatch):
    monkeypatch.setenv("WHYTHREAD_DATABASE_URL", f"sqlite:///{tmp_path}/other.db")
    event = run_json("record", "Jobs run on RQ", "--topic", "Jobs")

    assert [one["id"] for one in run_json("why", "Why RQ?")["events"]] == [event["id"]]


def test_naming_a_preference_does_not_reset_it():
    run("preferences", "keep_messages_days=90")

    assert "keep_messages_days=VALUE" in run("preferences", "keep_messages_days", status=2).output
    assert run_json("preferences")["keep_messages_days"] == 90


def test_users_text_is_printed_as_text():
    run("record", "[bold red]Hi[/] \x1b[2J:smile:", "--topic", "[link=x]T", "--kind", "note")

    output = run("show", "[link=x]T", color=True).output

    assert "[bold red]Hi[/] [2J:smile:" in output
    assert "\x1b[2J" not in output


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["show", "nothing"], "there is no thread 'nothing'"),
        (["import", "missing.txt"], "missing.txt: No such file"),
        (["threads", "--space", "a/b"], "a space's name"),
        (["dream", "--now", "soon"], "now: expected an ISO 8601 time"),
    ],
)
def test_an_error_names_its_cause(arguments, cause):
    assert cause in run(*arguments, status=2).stderr


def test_a_bad_setting_is_named():
    assert "WHYTHREAD_DREAM_AT" in run("threads", status=2, env={"WHYTHREAD_DREAM_AT": "dusk"}).stderr


def test_a_taken_port_is_named(service):
    assert "--port" in run("serve", "--port", service.url.rpartition(":")[2], status=2).stderr


@pytest.mark.parametrize(
    ("name", "command"), list(commands()), ids=lambda value: value if isinstance(value, str) else ""
)
def test_every_command_has_help_and_is_in_the_manual(name, command):
    assert command.help
    assert all(option.help for option in command.params if isinstance(option, click.Option))
    assert f"`whythread {name}" in (ROOT / "docs/cli.md").read_text()

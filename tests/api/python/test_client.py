import inspect

import pytest

import whythread
from tests.support import BILLING, chat, recipe
from whythread import Client, Conflict, InvalidInput, NotFound, RemoteSpace, Space

NEEDS_THE_STORES_MACHINE = {"catch_up", "import_", "export"}


@pytest.fixture
def remote(service):
    with Client(service.url) as client:
        yield client.space()


def verbs(kind):
    return {name: inspect.signature(method) for name, method in vars(kind).items() if name[0] != "_"}


def test_it_has_the_same_verbs_as_a_local_space():
    assert verbs(RemoteSpace) == {
        name: one for name, one in verbs(Space).items() if name not in NEEDS_THE_STORES_MACHINE
    }


def test_it_gives_the_same_replies(remote, space, history):
    remote.add(chat("2025-07-01", BILLING))
    event = remote.record("Pipelines run on Woodpecker", topic="CI/CD", happened_at="2025-07-02")
    remote.edit(event.id, version=1, choice="Woodpecker")
    remote.edit_thread("CI/CD", version=1, status="closed")
    split = remote.split("Billing database", version=1, events=[history["pooling"].id], title="Pooling")
    remote.merge(split.id, version=split.version, into=remote.open_thread("Operations").id)
    remote.revert(remote.dream(now="2030-01-01").batch)

    calls = {
        "show": "CI/CD",
        "event": event.id,
        "messages": "2025-07-01",
        "why": "Why RQ?",
        "check": "Use Celery",
        "objections": "RQ",
    }
    calls |= {"chain": history["rq"].id, "dependents": history["postgres"].id, "graph": "Hosting"}
    for verb, argument in calls.items():
        assert getattr(remote, verb)(argument) == getattr(space, verb)(argument), verb
    for verb in ("threads", "events", "history", "dreams", "usage", "estimate", "flush"):
        assert getattr(remote, verb)() == getattr(space, verb)(), verb


def test_it_raises_the_same_errors(remote, history):
    with pytest.raises(Conflict):
        remote.edit(history["rq"].id, version=7, choice="x")
    with pytest.raises(NotFound):
        remote.event("../threads")
    with pytest.raises(InvalidInput, match="colour: unknown field"):
        remote.record("x", colour="red")


def test_every_exported_name_exists():
    assert all(getattr(whythread, name) for name in whythread.__all__)


def test_the_manuals_recipes(service, capsys):
    exec(recipe("python.md", "In process", "python"), {})
    exec(recipe("python.md", "Over HTTP", "python").replace("http://127.0.0.1:8747", service.url), {})

    assert capsys.readouterr().out.count("MongoDB") >= 2

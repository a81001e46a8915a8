import os

import pytest

from tests import postgres as postgres_server
from tests.fake_anthropic import KEY, FakeAnthropic, finds_choices
from tests.support import Service
from whythread import Memory

ON_BOTH_DATABASES = ("tests/storage", "tests/api", "tests/threads/forgetting", "tests/threads/test_re")


def pytest_generate_tests(metafunc):
    only = metafunc.definition.get_closest_marker("only_on")
    if only or metafunc.definition.nodeid.startswith(ON_BOTH_DATABASES):
        metafunc.parametrize("database", only.args if only else ["sqlite", "postgres"], indirect=True)


@pytest.fixture(scope="session")
def postgres():
    if not postgres_server.is_installed():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(postgres_server.MISSING)
    with postgres_server.Postgres() as server:
        yield server


@pytest.fixture(autouse=True)
def database(request, home, monkeypatch):
    name = getattr(request, "param", "sqlite")
    if name == "postgres":
        server = request.getfixturevalue("postgres")
        monkeypatch.setenv("WHYTHREAD_DATABASE_URL", url := server.new_database())
        request.addfinalizer(lambda: server.drop(url))
    return name


@pytest.fixture
def home(tmp_path, monkeypatch):
    """Each test has its own data folder and no key. The encoder's cache is the machine's, as a user's would be."""
    kept = ("WHYTHREAD_CACHE", "WHYTHREAD_ENCODER_DIR")
    for name in os.environ:
        if name.startswith(("WHYTHREAD_", "ANTHROPIC_", "CLAUDE_")) and name not in kept:
            monkeypatch.delenv(name)
    monkeypatch.setenv("WHYTHREAD_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("ANTHROPIC_BASE_URL", "http://127.0.0.1:9")
    monkeypatch.setenv("TZ", "UTC")
    return tmp_path / "home"


@pytest.fixture
def api(monkeypatch):
    """The Anthropic API on loopback, and a key for it in the environment."""
    server = FakeAnthropic()
    server.reply = finds_choices
    monkeypatch.setenv("ANTHROPIC_BASE_URL", server.url)
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    yield server
    server.close()


@pytest.fixture
def claude(api):
    """The default space, with Claude on."""
    with Memory(detector="claude") as opened:
        yield opened.space()


@pytest.fixture
def memory():
    with Memory() as opened:
        yield opened


@pytest.fixture
def space(memory):
    return memory.space(who="Tester")


@pytest.fixture
def history(space):
    """A small recorded history, by name."""
    events = {}

    def record(name, topic, day, statement, choice, rejected=(), **fields):
        options = [{"option": option, "reason": reason} for option, reason in dict(rejected).items()]
        events[name] = space.record(statement, topic=topic, happened_at=day, choice=choice, rejected=options, **fields)

    record(
        "postgres",
        "Billing database",
        "2025-01-10",
        "Billing runs on Postgres",
        "Postgres",
        {"MongoDB": "reporting joins are painful"},
        rationale="we need transactions",
    )
    record(
        "rq",
        "Background jobs",
        "2025-01-20",
        "Background jobs run on RQ",
        "RQ",
        {"Celery": "too much configuration"},
        rationale="simple to debug",
    )
    record(
        "heroku",
        "Hosting",
        "2025-02-01",
        "We host on Heroku",
        "Heroku",
        {"Kubernetes": "nobody has time for it"},
        revisit_if="the team grows past 12 people",
    )
    record(
        "pooling",
        "Billing database",
        "2025-03-01",
        "PgBouncer pools connections",
        "PgBouncer",
        depends_on=[events["postgres"].id],
    )
    record(
        "clickhouse",
        "Analytics",
        "2025-04-01",
        "Analytics runs on ClickHouse",
        "ClickHouse",
        {"Postgres": "scans are slow"},
    )
    record(
        "huey",
        "Background jobs",
        "2025-06-01",
        "Background jobs move to Huey",
        "Huey",
        rationale="RQ lost jobs",
        supersedes=[events["rq"].id],
    )
    return events


@pytest.fixture
def scope(space):
    return space._scope


@pytest.fixture
def service():
    with Service() as running:
        yield running


@pytest.fixture(scope="session")
def models():
    from whythread.threads.models import load_models
    from whythread.threads.settings import Settings

    return load_models(Settings.from_environment())

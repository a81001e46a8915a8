"""A doubtful finding is shown, and binds nobody until a person has confirmed it."""

import pytest

from tests.support import chat
from whythread.threads import placing


@pytest.fixture
def doubted(space, monkeypatch):
    space.add(chat("2025-01-10", "The ledger runs on Postgres, decided."))
    monkeypatch.setattr(placing, "SURE", 1.1)
    space.add(chat("2025-02-10", "Switching the ledger from Postgres to MySQL."))
    return space.events()[1]


def bindings(space):
    return space.events()[0].status, bool(space.check("Let's move the ledger back to Postgres.").conflicts)


def test_it_supersedes_nothing_and_gives_no_firm_conflict_until_it_is_confirmed(space, doubted):
    assert (doubted.confirmed, bindings(space)) == (False, ("active", False))
    assert "unconfirmed: Ledger: MySQL" in space.recall("Why MySQL for the ledger?").context

    space.edit(doubted.id, version=doubted.version, confirmed=True)

    assert bindings(space) == ("superseded", True)


def test_a_thread_is_titled_by_a_confirmed_event_before_a_doubtful_one(space, monkeypatch):
    monkeypatch.setattr(placing, "SURE", 1.1)
    monkeypatch.setattr(placing, "SAME_TOPIC", 0)
    space.add(chat("2025-01-10", "For the ledger we are going with Postgres, decided."))
    space.add(chat("2025-02-10", "For the backups we are going with restic, decided."))
    later = space.events()[1]
    assert [thread.title for thread in space.threads()] == ["Ledger"]

    space.edit(later.id, version=later.version, confirmed=True)

    assert [thread.title for thread in space.threads()] == ["Backups"]

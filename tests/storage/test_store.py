import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from whythread import Memory, Unavailable
from whythread.storage.tables import metadata

POSTGRES_ONLY = ("claims", "lexemes", "passages_by_word", "messages_by_speaker")


@pytest.mark.filterwarnings("ignore:Did not recognize type")
def test_the_migrations_build_exactly_the_tables(scope, database):
    with scope.core.store.database.reading() as connection:
        options = {"include_name": lambda name, *_: name not in POSTGRES_ONLY, "compare_type": database == "sqlite"}
        assert compare_metadata(MigrationContext.configure(connection, opts=options), metadata) == []


def test_a_transaction_that_fails_leaves_nothing(scope):
    with pytest.raises(ZeroDivisionError), scope.writing() as transaction:
        transaction.advance("last_message")
        raise ZeroDivisionError

    assert scope.core.spaces() == []


def test_no_read_then_write_is_lost_between_connections(scope):
    def count(_):
        with Memory() as memory:
            for _ in range(25):
                with memory.space()._scope.writing() as transaction:
                    transaction.advance("last_message")

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(count, range(4)))

    with scope.reading() as transaction:
        assert transaction.space.last_message == 100


def test_a_claim_has_one_holder(scope):
    with (
        Memory() as other,
        scope.holding("dream") as first,
        other.space()._scope.holding("dream", wait=False) as second,
    ):
        assert (first, second) == (True, False)


@pytest.mark.only_on("sqlite")
def test_a_store_from_a_newer_version_is_refused_untouched(home):
    Memory().close()
    with closing(sqlite3.connect(home / "whythread.db")) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    before = (home / "whythread.db").read_bytes()

    with pytest.raises(Unavailable, match="format 9999, from a newer whythread"):
        Memory()

    assert (home / "whythread.db").read_bytes() == before


@pytest.mark.only_on("sqlite")
def test_a_file_that_is_no_database_is_named(home):
    home.mkdir()
    (home / "whythread.db").write_text("a shopping list " * 100)

    with pytest.raises(Unavailable, match=r"whythread\.db failed: file is not a database"):
        Memory()


@pytest.mark.only_on("sqlite")
def test_a_database_url_names_the_file(tmp_path, monkeypatch):
    monkeypatch.setenv("WHYTHREAD_DATABASE_URL", f"sqlite:///{tmp_path}/other.db")

    with Memory() as memory:
        memory.space().open_thread("Health")

    assert b"Health" in (tmp_path / "other.db").read_bytes()

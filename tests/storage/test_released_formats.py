"""Each file here was written by the release whose format it names, and is never made again."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.support import run, stored_text
from whythread import Memory
from whythread.storage.schema import VERSIONS

HERE = Path(__file__).parent


def written(path, dump):
    path.parent.mkdir(exist_ok=True)
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(dump.read_text("utf-8"))
    return path


def assert_whole(space):
    assert [event.choice for event in space.events()] == ["RQ", "Postgres"]
    assert [change.who for change in space.history()][-1] == "Tom"
    assert len(space.dreams()) == 1
    recalled = space.why("Why not MongoDB?")
    assert (recalled.events[0].choice, recalled.passages[0].conversation) == ("Postgres", "c1")


@pytest.mark.parametrize("dump", sorted(HERE.glob("format-*.sql")), ids=lambda path: path.stem)
@pytest.mark.only_on("sqlite")
def test_an_older_store_is_backed_up_and_then_migrated(dump, tmp_path):
    home = written(tmp_path / "old" / "whythread.db", dump).parent

    with Memory(home) as memory:
        assert_whole(memory.space("team"))
        if dump.stem[-4:] != VERSIONS[-1]:
            with closing(sqlite3.connect(home / f"whythread.db.{dump.stem}")) as copy:
                assert copy.execute("SELECT version_num FROM alembic_version").fetchone() == (dump.stem[-4:],)

        memory.space("team").forget("Ira")
        assert "transactions" not in stored_text(home)


@pytest.mark.parametrize("dump", sorted(HERE.glob("format-*.sql")), ids=lambda path: path.stem)
def test_an_older_backup_restores_and_is_left_as_it_was(dump, tmp_path, memory):
    before = written(tmp_path / "old.db", dump).read_bytes()

    run("restore", tmp_path / "old.db")

    assert_whole(memory.space("team"))
    assert (tmp_path / "old.db").read_bytes() == before


@pytest.mark.parametrize("export", sorted(HERE.glob("format-*.jsonl")), ids=lambda path: path.stem)
def test_an_older_export_restores(export, space):
    space.import_(export)

    assert_whole(space)

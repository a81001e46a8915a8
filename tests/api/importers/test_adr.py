import pytest

from whythread.api.importers.importing import store_upload
from whythread.api.importers.source import Hints
from whythread.api.importers.transcript import has_an_assistant

NYGARD = """\
# 1. Use MySQL

Date: 2020-01-01

## Status

Superceded by [2. Postgres](0002-use-postgres.md)

## Context

We know it.

## Decision

We will use MySQL.
"""
MADR = """\
---
status: accepted
date: 2021-01-01
---
# Choose a database

## Considered Options

* [Postgres](https://a.example)
* MongoDB

## Decision Outcome

Chosen option: "Postgres", because it has transactions.

```md
## Status
Rejected
```

### MongoDB

* Good, because flexible
* Bad, because joins hurt
"""
AMENDMENT = """\
# 3. Pool connections

## Status

Amends [2. Postgres](0002-use-postgres.md)

## Decision

Use PgBouncer.
"""
RECORDS = {
    "README.md": "Index: see the files.",
    "0001-use-mysql.md": NYGARD,
    "0002-use-postgres.md": MADR,
    "0003-pooling.md": AMENDMENT,
}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "adr").mkdir()
    for name, text in RECORDS.items():
        (tmp_path / "adr" / name).write_text(text)
    return tmp_path / "adr"


def test_records_become_events_with_their_links(space, folder):
    result = space.import_(folder)

    mysql, postgres, pooling = space.events()
    assert (result.messages, result.events) == (3, 3)
    assert (mysql.statement, mysql.rationale, mysql.superseded_by) == ("Use MySQL", "We know it.", [postgres.id])
    assert (postgres.choice, postgres.rationale, postgres.status) == ("Postgres", "it has transactions.", "active")
    assert (postgres.rejected[0].option, postgres.rejected[0].reason) == ("MongoDB", "joins hurt")
    assert (pooling.depends_on, pooling.supersedes, pooling.undated) == ([postgres.id], [], True)


def test_importing_again_changes_nothing(space, folder):
    space.import_(folder)

    assert space.import_(folder).batch is None


def test_our_own_madr_export_reads_back(memory, space, history, tmp_path):
    space.export(tmp_path / "out", format="madr")

    memory.space("copy").import_(tmp_path / "out")

    fields = {"statement", "choice", "rationale", "rejected", "revisit_if", "status"}
    assert [e.model_dump(include=fields) for e in memory.space("copy").events()] == [
        e.model_dump(include=fields) for e in space.events()
    ]


@pytest.mark.parametrize(
    ("name", "events"), [("0007-use-jinja-templates.md", 1), ("adr-template.md", 0), ("decision-template.md", 0)]
)
def test_only_the_blank_form_is_passed_over(load, name, events):
    assert load(NYGARD, name)[0].events == events


def test_a_chat_in_which_the_heading_is_written_stays_a_chat(load):
    _, messages = load("Ira: write it up\nAssistant: Here it is.\n\n## Decision\n\nWe use MySQL.\n", "chat.txt")

    assert [message.speaker for message in messages] == ["Ira", "Assistant"]


@pytest.mark.parametrize("stamp", ["[10:32 AM]", "[2024-03-01, 10:32]"])
def test_a_chat_with_odd_time_stamps_is_no_decision_record(stamp):
    assert has_an_assistant(f"{stamp} Ira: write it up\n{stamp} Claude: Here it is.\n")


def test_uploads_under_one_name_stay_apart_and_none_doubles(space, scope, tmp_path):
    for text in (NYGARD, NYGARD.replace("MySQL", "Redis"), NYGARD):
        (tmp_path / "pasted").write_text(text)
        store_upload(scope, tmp_path / "pasted", Hints())

    assert sorted(event.statement for event in space.events()) == ["Use MySQL", "Use Redis"]

import pytest

from tests.support import BILLING, EXAMPLES, chat
from whythread import Conflict, NotFound


def test_a_change_says_who_when_from_where_before_and_after(space):
    event = space.record("Jobs run on RQ", topic="Jobs")
    space.edit(event.id, version=1, rationale="simple")

    change = space.history()[0]
    assert (change.who, change.source, change.action) == ("Tester", "python", "edit an event")
    assert change.at >= event.recorded_at
    assert [(entry.before["rationale"], entry.after["rationale"]) for entry in change.entries] == [(None, "simple")]


def test_reverting_an_edit_keeps_later_edits_of_other_fields(space):
    event = space.record("Jobs run on RQ", topic="Jobs")
    space.edit(event.id, version=1, rationale="simple")
    space.edit(event.id, version=2, choice="RQ")

    space.revert(space.history()[1].id)

    now = space.event(event.id)
    assert (now.rationale, now.choice, now.version) == (None, "RQ", 4)


def test_a_change_that_was_built_on_is_not_reverted(space):
    event = space.record("Jobs run on RQ", topic="Jobs")
    space.edit(event.id, version=1, rationale="simple")
    space.edit(event.id, version=2, rationale="small")

    with pytest.raises(Conflict, match="has changed since"):
        space.revert(space.history()[1].id)


def test_a_revert_can_be_reverted_but_not_repeated(space):
    event = space.record("Jobs run on RQ", topic="Jobs")
    (undoing,) = space.revert("1").changes
    assert (space.events(), space.threads()) == ([], [])

    with pytest.raises(Conflict, match="already been reverted"):
        space.revert("1")
    space.revert(undoing.id)
    assert [(found.id, found.thread) for found in space.events()] == [(event.id, event.thread)]
    assert space.history()[-1].reverted_by is None


def test_one_command_undoes_a_whole_import(space):
    kept = space.record("Standups are at ten", topic="Meetings", happened_at="2024-01-01")
    imported = space.import_(EXAMPLES / "team.txt")
    space.dream(now="2030-01-01")
    statements = [event.statement for event in space.events()]

    space.revert(imported.batch)

    assert [event.id for event in space.events()] == [kept.id]
    assert [thread.title for thread in space.threads()] == ["Meetings"]
    assert space.recall("Postgres").passages == []
    assert space.import_(EXAMPLES / "team.txt").accepted == imported.accepted
    assert [event.statement for event in space.events()] == statements


def test_undoing_the_origin_leaves_the_decision_with_its_retelling(space):
    space.add(chat("2025-01-01", BILLING))
    space.add(chat("2025-02-01", "We chose Postgres for billing."))

    space.revert("1")

    assert [[cited.conversation for cited in event.evidence] for event in space.events()] == [["2025-02-01"]]


def test_reverting_an_edit_of_a_message_brings_its_decision_back(space):
    space.add(chat("2025-01-01", BILLING))
    space.add(chat("2025-01-01", "Never mind."))

    space.revert(next(change.id for change in space.history() if change.source == "python"))

    assert [event.choice for event in space.events()] == ["Postgres"]


def test_a_reverted_finding_is_not_found_again(space):
    space.add(chat("2025-01-01", BILLING))
    space.revert(space.history()[0].id)

    space.add(chat("2025-01-01", BILLING, "Tom: Good morning."))

    assert space.events() == []


@pytest.mark.parametrize("name", ["7", "import-nope", "9" * 30])
def test_an_unknown_change_is_not_found(space, name):
    with pytest.raises(NotFound):
        space.revert(name)


def test_a_retracted_finding_stays_so_when_its_chat_is_undone_and_sent_again(space):
    space.add(chat("2025-01-01", BILLING))
    space.edit(space.events()[0].id, version=1, status="retracted")

    space.revert("1")
    space.add(chat("2025-01-01", BILLING))

    assert space.events() == []


def test_reverting_an_old_edit_does_not_bring_back_a_removed_message(space):
    space.add(chat("2025-01-01", "Hello"))
    space.add(chat("2025-01-01", "Hello again"))
    space.revert("1")

    with pytest.raises(Conflict, match="removed since"):
        space.revert("2")


def test_undoing_an_undo_keeps_what_claude_found(claude):
    claude.add(chat("2025-01-01", BILLING))
    claude.flush()

    claude.revert(claude.revert("1").changes[0].id)

    assert [event.origin for event in claude.events()] == ["claude"]

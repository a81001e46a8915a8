from concurrent.futures import ThreadPoolExecutor

import pytest

from whythread import Conflict, InvalidInput, NotFound


def test_only_a_statement_is_required(space):
    event = space.record("Releases go out on Tuesdays")

    assert (event.kind, event.status, event.version, event.choice, event.evidence) == (
        "decision",
        "active",
        1,
        None,
        [],
    )
    assert space.show(event.thread).title == "Releases go out on Tuesdays"


def test_recording_the_same_event_twice_gives_the_first(space):
    first = space.record("Weighed 81 kg", kind="note", topic="Weight")

    assert space.record("Weighed 81 kg", kind="note", topic="weight") == first
    assert space.record("Weighed 81 kg", kind="note", topic="Weight", happened_at="2025-01-01") != first


def test_fields_can_be_read_out_of_the_statement(space):
    event = space.record("Postgres for billing, not MongoDB, because we need transactions", infer=True)

    assert (event.choice, event.rejected[0].option) == ("Postgres", "MongoDB")


def test_superseding_rules_out_the_abandoned_choice_and_as_of_gives_what_held(space):
    old = space.record("Jobs run on RQ", choice="RQ", topic="Jobs", happened_at="2025-01-01")
    new = space.record("Jobs run on Huey", choice="Huey", supersedes=[old.id], happened_at="2025-06-01")

    assert (new.thread, new.rejected[0].option) == (old.thread, "RQ")
    assert space.event(old.id).superseded_by == [new.id]
    assert [(event.id, event.status) for event in space.events(as_of="2025-05-31")] == [(old.id, "active")]
    assert space.show("Jobs", as_of="2025-06-01").holds == ["Jobs run on Huey"]


def test_retracting_a_decision_lets_the_one_before_hold_again(space):
    old = space.record("Jobs run on RQ", topic="Jobs")
    new = space.record("Jobs run on Huey", supersedes=[old.id])

    space.edit(new.id, version=1, status="retracted")

    assert [(event.id, event.status) for event in space.events()] == [(old.id, "active")]
    assert [event.id for event in space.events(status="retracted")] == [new.id]


def test_of_edits_that_read_one_version_only_one_wins(space):
    event = space.record("Jobs run on RQ")

    def edit(number):
        try:
            return space.edit(event.id, version=1, rationale=f"reason {number}")
        except Conflict:
            return None

    with ThreadPoolExecutor(8) as pool:
        (winner,) = filter(None, pool.map(edit, range(8)))
    assert space.event(event.id) == winner


def test_an_edit_never_guesses_which_thread_is_meant(space):
    event = space.record("Use sessions", topic="auth-a")
    space.open_thread("auth-b")
    before = space.history()

    for attempt in (
        lambda: space.edit_thread("auth-c", version=1, title="auth"),
        lambda: space.edit_thread("auth", version=1, status="closed"),
        lambda: space.edit(event.id, version=1, thread="auth-c"),
    ):
        with pytest.raises(NotFound, match="no thread 'auth"):
            attempt()
    assert space.history() == before


def test_links_cannot_form_a_cycle_or_lead_nowhere(space):
    first = space.record("One", topic="Chain")
    second = space.record("Two", supersedes=[first.id])
    third = space.record("Three", topic="Other", depends_on=[second.id])

    with pytest.raises(InvalidInput, match="cycle"):
        space.edit(first.id, version=1, supersedes=[third.id])
    with pytest.raises(InvalidInput, match="cycle"):
        space.edit(first.id, version=1, depends_on=[first.id])
    with pytest.raises(NotFound, match="supersedes: there is no event 'nope'"):
        space.record("Four", topic="New", supersedes=["nope"])
    assert len(space.threads()) == 2


def test_a_misspelt_field_is_refused_by_name(space):
    with pytest.raises(InvalidInput, match="rational: unknown field"):
        space.record("Jobs run on RQ", rational="simple")


def test_merging_and_splitting_move_events(space):
    one, two = space.record("One", topic="Database"), space.record("Two", topic="DB")

    merged = space.merge("DB", version=1, into="Database")
    assert (merged.event_count, space.threads()) == (2, [merged])
    assert space.record("Three", topic="DB").thread == one.thread

    split = space.split("Database", version=merged.version, events=[two.id], title="Backups")
    assert [event.id for event in space.show(split.id).events] == [two.id]


def test_editing_a_reason_keeps_the_options_other_names(space, scope):
    event = space.record("We host on Heroku", rejected=[{"option": "Kubernetes", "aliases": ["k8s"]}])

    space.edit(event.id, version=1, rejected=[{"option": "Kubernetes", "reason": "too much upkeep"}])

    assert [(one.reason, one.aliases) for one in scope.ledger().events[event.id].rejected] == [
        ("too much upkeep", ("k8s",))
    ]

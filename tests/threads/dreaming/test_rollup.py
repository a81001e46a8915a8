from datetime import UTC, date, datetime, timedelta

import pytest

from whythread.threads import folding
from whythread.threads.dreaming import rollup
from whythread.threads.dreaming.schedule import dream_if_due

LATER = "2030-01-01"


@pytest.fixture
def diary(space):
    for day in range(90):
        note = f"Weight {84 - day / 20 + day % 3:.1f} kg. Walked to work and had an ordinary lunch with the others."
        space.record(note, kind="note", topic="Health", happened_at=date(2025, 1, 1) + timedelta(days=day))
    fields = {"topic": "Health", "happened_at": "2025-02-10"}
    rejected = [{"option": "running", "reason": "it hurts the knee"}]
    space.record("Swim twice a week", rationale="no impact", rejected=rejected, revisit_if="the pool closes", **fields)
    space.record("Tried the Kronos diet", kind="attempt", choice="Kronos diet", failed=True, **fields)
    return space


def summaries(space, period):
    return [summary for summary in space.show("Health").summaries if summary.period == period]


def test_each_level_is_shorter_and_the_routine_shrinks_tenfold(diary):
    diary.dream(now=LATER)

    lengths = [sum(len(summary.text) for summary in summaries(diary, period)) for period in rollup.AGES]
    assert lengths == sorted(set(lengths), reverse=True)
    assert lengths[-1] * 10 < sum(len(event.statement) for event in diary.events(kind="note"))


def test_every_level_keeps_what_cannot_be_reconstructed_and_points_at_the_rest(diary):
    events = diary.events()
    diary.dream(now=LATER)

    assert diary.events() == events
    for period in rollup.AGES:
        text = "\n".join(summary.text for summary in summaries(diary, period))
        for kept in (
            "Swim twice",
            "no impact",
            "running (it hurts the knee)",
            "pool closes",
            "Failed: Tried the Kronos",
        ):
            assert kept in text
        assert sorted(id_ for summary in summaries(diary, period) for id_ in summary.covers) == sorted(
            e.id for e in events
        )
    assert "Weight: first 84.0 kg, last 81.5 kg, range 79.7 kg to 85.9 kg" in summaries(diary, "year")[0].text
    assert diary.recall("Kronos").events[0].choice == "Kronos diet"


def test_events_roll_up_as_they_age(diary):
    diary.dream(now="2025-04-03")
    assert max(summary.last_day for summary in summaries(diary, "day")) == date(2025, 3, 26)
    assert max(summary.last_day for summary in summaries(diary, "week")) == date(2025, 3, 2)
    assert summaries(diary, "month") == []

    diary.dream(now="2025-05-15")
    assert [summary.first_day.month for summary in summaries(diary, "month")] == [1]


def test_a_second_run_changes_nothing(diary):
    diary.dream(now=LATER)
    before = diary.history(limit=1)

    assert diary.dream(now=LATER).text == "Nothing to do."
    assert diary.history(limit=1) == before


def test_a_late_event_refreshes_its_periods_and_no_others(diary):
    diary.dream(now=LATER)
    late = diary.record("No more sugar in tea", topic="Health", happened_at="2025-01-15")
    assert late in folding.fold(diary.show("Health"))

    assert diary.dream(now=LATER).summaries == 4
    assert "No more sugar" in summaries(diary, "year")[0].text


def test_a_summary_never_outlives_a_retracted_event(diary):
    diary.dream(now=LATER)

    diary.edit(diary.events(kind="decision")[0].id, version=1, status="retracted")

    assert not any("Swim" in summary.text for summary in diary.show("Health").summaries)


def test_an_event_added_during_a_roll_up_survives_and_the_next_covers_it(diary, monkeypatch):
    due, added = rollup.due, []

    def interrupted(*arguments):
        added.append(diary.record("Bought goggles", kind="note", topic="Health", happened_at="2025-02-11"))
        return due(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(rollup, "due", interrupted)
        diary.dream(now=LATER)
    diary.dream(now=LATER)

    assert added[0].id in summaries(diary, "year")[0].covers


def test_a_quiet_thread_goes_dormant_and_wakes_with_its_next_event(space):
    space.record("Swim", topic="Health", happened_at="2025-01-01")

    assert space.dream(now="2025-09-01").dormant == 1
    assert space.show("Health").status == "dormant"
    space.record("Cycle", topic="Health", happened_at="2025-09-02")
    assert space.show("Health").status == "open"


def test_a_missed_night_is_caught_up_once(space, scope):
    space.record("Swim", topic="Health")
    now = datetime.now(UTC)
    assert dream_if_due(scope, now) is None

    with scope.writing() as transaction:
        transaction.update_space(created_at=now - timedelta(days=3))

    assert dream_if_due(scope, now).status == "done"
    assert dream_if_due(scope, now) is None

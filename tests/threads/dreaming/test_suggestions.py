import threading

import pytest

from tests.support import BILLING, EXAMPLES, chat, run, run_json
from whythread import Conflict
from whythread.threads.dreaming import offering, staleness

LATER = "2026-12-01"


def suggested(space, kind):
    space.dream(now=LATER)
    return [one for one in space.review() if one.kind == kind]


def due(space, count):
    for number in range(count):
        space.record(
            f"Rule {number} stays", topic="Rules", kind="rejection", revisit_if="in June", happened_at="2020-01-01"
        )
    space.prefer(version=0, leave_alone=["contradiction", "merge_events"])


def test_repeated_events_merge_and_lose_nothing(space, history):
    again = space.record(
        "Postgres it is",
        topic="Billing database",
        choice="postgres",
        rationale="we know it",
        rejected=[{"option": "Oracle"}],
    )

    (suggestion,) = suggested(space, "merge_events")
    assert [cited.quote for cited in suggestion.evidence] == ["Billing runs on Postgres", "Postgres it is"]
    space.accept(suggestion.number)

    kept = space.event(history["postgres"].id)
    assert (kept.rationale, [one.option for one in kept.rejected]) == (
        "we need transactions; we know it",
        ["MongoDB", "Oracle"],
    )
    assert space.event(again.id).relates_to == [kept.id]


def test_threads_that_are_one_topic(space, history):
    space.record("The billing database runs Postgres 17", topic="Billing DB", choice="Postgres 17")

    (suggestion,) = suggested(space, "merge_threads")
    space.accept(suggestion.number)

    assert space.show("Billing DB").title == "Billing database"


def test_a_stray_event(space, history):
    for statement in ("Annual leave is 28 days", "Sick leave needs no note", "Parental leave is six months"):
        space.record(statement, topic="Leave", happened_at="2025-01-01")
    stray = space.record("Heroku hosting gets a second dyno", choice="a second Heroku dyno", happened_at="2025-07-01")
    space.edit(stray.id, version=1, topic="Leave")

    space.accept(*(one.number for one in suggested(space, "rehome")))

    assert space.event(stray.id).thread == history["heroku"].thread


def test_distant_threads_that_share_a_reason(space):
    for topic, option in {"Garden": "a pond", "Servers": "Kubernetes", "Car": "the old Jaguar"}.items():
        space.record(
            f"No to {option}", topic=topic, kind="rejection", rejected=[{"option": option, "reason": "too much upkeep"}]
        )

    (suggestion,) = suggested(space, "link")
    space.accept(suggestion.number)

    assert suggestion.text.startswith("3 things were ruled out over “upkeep”")
    assert all(len(event.relates_to) == 2 for event in space.events())


def test_in_a_contradiction_the_later_word_wins_however_often_the_earlier_was_said(space):
    for month in (1, 2, 3):
        space.add(chat(f"2025-0{month}-01", BILLING))
    (earlier,) = space.events()
    later = space.record(
        "Billing runs on MySQL",
        thread=earlier.thread,
        choice="MySQL",
        rejected=[{"option": "Postgres"}],
        happened_at="2025-04-01",
    )

    (suggestion,) = suggested(space, "contradiction")
    assert (space.event(earlier.id).status, space.event(earlier.id).restated_at.month) == ("active", 3)
    space.accept(suggestion.number)

    assert space.event(earlier.id).superseded_by == [later.id]


def test_a_decision_whose_premise_was_superseded(space, history):
    space.record("Billing moves to MySQL", choice="MySQL", supersedes=[history["postgres"].id])

    (suggestion,) = suggested(space, "stale_premise")

    assert suggestion.text.startswith("“PgBouncer pools connections” rests on “Billing runs on Postgres”")


def test_a_revisit_date_or_condition_that_has_come_due(space, history):
    space.record("Prices stay", topic="Pricing", revisit_if="in six months", happened_at="2026-08-01")
    space.add(chat("2025-09-01", "The team has grown to 9 people."))
    assert suggested(space, "revisit") == []

    space.add(chat("2025-10-01", "Good news. The team has grown to 15 people."))
    made = space.dream(now="2027-02-01").suggestions

    assert [one.evidence[-1].quote for one in made if one.kind == "revisit"] == [
        "The team has grown to 15 people.",
        "Prices stay",
    ]


def test_an_option_that_the_assistant_keeps_offering(space, history):
    for day in ("2025-07-01", "2025-07-02"):
        space.add(chat(day, "The worker is slow.", "assistant: I see. I suggest Celery for the background jobs."))
    space.add(chat("2025-07-03", "assistant: I removed the leftover Celery imports."))

    (suggestion,) = suggested(space, "reoffered")

    assert (suggestion.conversations, suggestion.out_of) == (["2025-07-01", "2025-07-02"], 3)


def test_the_examples_give_suggestions_worth_having(memory):
    kinds = set()
    for name in ("team.txt", "person.jsonl"):
        space = memory.space(name)
        space.import_(EXAMPLES / name)
        for suggestion in space.dream(now=LATER).suggestions:
            kinds.add(suggestion.kind)
            for cited in suggestion.evidence if suggestion.kind != "failing_tool" else ():
                assert any(cited.quote in message.text for message in space.messages(cited.conversation))

    assert kinds >= {"revisit", "open_question", "failing_tool", "repeated_correction", "repeated_explanation"}


def test_an_accepted_pattern_is_recalled_and_followed_up(space):
    space.import_(EXAMPLES / "person.jsonl")
    (suggestion,) = suggested(space, "failing_tool")
    assert suggestion.cause.model_dump() == {"field": "size_mb", "condition": "> 2"}

    space.accept(suggestion.number)
    space.add(
        [chat("2026-12-02", "assistant: Done.")[0] | {"tool_calls": [{"name": "upload", "input": {"size_mb": 1}}]}]
    )

    assert "size_mb > 2" in space.recall("Why does the upload tool fail?").context
    (follow_up,) = space.dream().follow_ups
    assert (follow_up.before, follow_up.after) == ((5, 10), (0, 1))


def test_a_declined_suggestion_never_returns_even_reworded(space):
    space.import_(EXAMPLES / "person.jsonl")
    space.dream(now=LATER)
    run("review", "decline", "--all")

    for day, line in enumerate(
        ["I'm a vegetarian, so no meat please.", "Remember, I don't eat meat, I'm vegetarian."] * 2, 1
    ):
        failed = [{"name": "upload", "input": {"size_mb": 9 + day}, "error": "too big"}]
        space.add(
            [one | {"tool_calls": failed} for one in chat(f"2026-12-0{day}", "assistant: Try the beef stew.", line)]
        )

    assert space.dream().suggestions == []


def test_accepting_is_one_change_that_can_be_reverted(space):
    due(space, 3)
    space.dream()
    before = space.events()

    assert [one["status"] for one in run_json("review", "accept", 1, 3)["items"]] == ["accepted", "accepted"]
    for change in space.history(limit=2):
        space.revert(change.id)

    assert (space.events(), len(space.review())) == (before, 3)


def test_a_suggestion_whose_events_have_moved_on_is_refused_with_those_beside_it(space):
    due(space, 2)
    first, second = space.dream().suggestions
    space.edit(second.evidence[0].event, version=1, revisit_if="never")

    with pytest.raises(Conflict, match="out of date"):
        space.accept(first.number, second.number)

    assert [one.status for one in space.review(status=None)] == ["pending", "outdated"]


def test_only_so_many_are_pending_at_once(space, monkeypatch):
    monkeypatch.setattr(offering, "PENDING_AT_MOST", 2)
    due(space, 5)

    assert space.dream().queued == 3
    space.decline(1, 2)
    assert [one.number for one in space.dream().suggestions] == [3, 4]


def test_preferences_apply_focus_and_keep_off(space):
    for topic in ("Hosting", "Hiring", "Pricing"):
        space.record(f"{topic} stays", topic=topic, revisit_if="in June", happened_at="2020-01-01")
    run("preferences", "auto_apply=revisit", "focus=pricing", "leave_alone=Hiring,merge_threads")

    report = space.dream()

    assert [(one.evidence[0].quote, one.status) for one in report.suggestions] == [
        ("Pricing stays", "accepted"),
        ("Hosting stays", "accepted"),
    ]
    assert space.show("Hiring").summaries == []


def test_a_dry_run_changes_nothing_and_a_whole_dream_can_be_reverted(space):
    due(space, 2)
    before = space.show("Rules"), space.history()

    rehearsed = space.dream(dry_run=True)
    assert ((space.show("Rules"), space.history()), space.dreams()) == (before, [])

    report = space.dream()
    assert (rehearsed.summaries, len(rehearsed.suggestions)) == (report.summaries, len(report.suggestions)) == (4, 2)
    space.revert(report.batch)
    assert (space.show("Rules").summaries, space.show("Rules").status, space.review()) == ([], "open", [])


@pytest.mark.parametrize("fault", [KeyboardInterrupt, ZeroDivisionError])
def test_a_dream_that_dies_or_fails_is_finished_by_the_next(space, monkeypatch, fault):
    due(space, 2)

    def broken(_):
        raise fault

    with monkeypatch.context() as patch:
        patch.setattr(staleness, "find", broken)
        if fault is KeyboardInterrupt:
            with pytest.raises(fault):
                space.dream()
        else:
            assert "Failed, because" in space.dream().text

    report = space.dream()
    assert (report.summaries, len(report.suggestions)) == (0, 2)


def test_two_dreams_at_once_do_the_work_once_and_only_in_their_space(memory, space):
    due(space, 2)
    due(memory.space("other"), 1)
    dreamers = [threading.Thread(target=space.dream) for _ in range(2)]
    for dreamer in dreamers:
        dreamer.start()
    for dreamer in dreamers:
        dreamer.join()

    assert [report.text == "Nothing to do." for report in space.dreams()] == [True, False]
    assert len(memory.space("other").history()) == 2


def test_claude_notes_lessons_one_by_one_and_weighs_them_under_the_rule_of_evidence(api, claude):
    def model(data):
        if "messages" in data:
            invented = {"text": "Likes jazz", "message": 1, "quote": "I like jazz"}
            return {"lessons": [invented, {"text": "Wants it brief", "message": 1, "quote": data["messages"][0][2]}]}
        patterns = [{"text": "Keep replies brief.", "lessons": [1, 2]}, {"text": "Said once.", "lessons": [1, 9]}]
        return {"events": [], "patterns": patterns}

    api.reply = model
    claude.add(chat("2025-01-01", "Too long.") + chat("2025-02-01", "Fewer words, please."))
    claude.flush()

    (lesson,) = claude.dream().suggestions
    calls = len(api.calls)
    claude.dream()

    assert (lesson.text, [cited.quote for cited in lesson.evidence]) == (
        "Keep replies brief.",
        ["Too long.", "Fewer words, please."],
    )
    assert len(api.calls) == calls == 5

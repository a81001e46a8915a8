import json

import pytest

from tests.support import BILLING, chat, run, run_json, stored_text
from whythread import InvalidInput, Memory, NotFound
from whythread.api.locating import write_private

HERS = ("sertraline", "fluoxetine", "insomnia", "dialysis", "иры", "ире", "ira ", "ira.", '"ira"', "-ira")


def everything_shown(space):
    replies = [*space.events(), *space.history(limit=200), *space.dreams(), *space.review(status=None)]
    replies += [*(space.show(thread.id) for thread in space.threads()), space.recall("What did she say?")]
    return " ".join(reply.model_dump_json() for reply in replies).casefold()


def test_a_byte_search_finds_none_of_the_words_that_it_found_before(told, home):
    assert [word for word in HERS if word not in stored_text(home)] == []

    told.forget("Ira", aliases=["Ира"])

    assert [word for word in HERS if word in stored_text(home) + everything_shown(told)] == []


def test_the_teams_decisions_stay_and_what_she_decided_alone_goes(told):
    gone = told.forget("Ira")

    billing, hosting = told.events()
    assert (gone.messages, gone.events, gone.threads) == (3, 1, 1)
    assert (billing.choice, billing.rationale, billing.author) == ("Postgres", None, "[forgotten]")
    assert [cited.speaker for cited in billing.evidence] == ["Tom"]
    assert hosting.rationale == "[forgotten] says it is cheaper"
    assert told.check("Let's move billing to MongoDB").conflicts
    assert "Hetzner" in told.recall("Where do we host?").passages[0].text


def test_they_stay_through_later_talk_and_the_next_dream_sums_them_up_again(told):
    told.forget("Ira")
    kept = [event.id for event in told.events()]

    told.add([chat("2025-02-01", *["Tom: Lunch?"] * 4)[-1]])
    told.dream(now="2030-01-02")

    assert [event.id for event in told.events()] == kept
    assert len(told.messages("standup-ira")) == 2


def test_a_preview_names_what_would_go_and_changes_nothing(told):
    before = everything_shown(told)

    preview = told.forget("Ira", preview=True)

    assert "sertraline" in preview.statements[0].casefold()
    assert everything_shown(told) == before
    done = told.forget("Ira")
    assert (done.messages, done.events, done.statements, done.speakers) == (preview.messages, preview.events, [], [])


def test_it_keeps_holding(told, talks, home, tmp_path):
    told.export(tmp_path / "notes")
    told.forget("Ira", aliases=["Ира"])

    assert told.add(talks).accepted == 0
    told.import_(tmp_path / "notes")
    told.add(chat("2025-06-01", "Still on sertraline.", "Tom: Say hello to Ira. Привет Ире!"))
    recorded = told.record("Ira owns the rota", topic="Ira's duties", author="Ira")

    assert [message.text for message in told.messages("2025-06-01")] == [
        "Say hello to [forgotten]. Привет [forgotten]!"
    ]
    assert (recorded.statement, told.show(recorded.thread).title) == (
        "[forgotten] owns the rota",
        "[forgotten]'s duties",
    )
    assert [word for word in HERS if word in stored_text(home)] == []


def test_another_process_forgets_what_it_remembered(told):
    with Memory() as other:
        assert "sertraline" in everything_shown(other.space())
        told.forget("Ira")
        assert "sertraline" not in everything_shown(other.space())


def test_earlier_versions_and_reverted_imports_go_too(space, home):
    space.add(chat("2025-01-10", "I chose Zanzibar instead of Madagascar, because it is warmer."))
    space.add(chat("2025-01-10", "Never mind."))
    space.add(chat("2025-01-11", "Tom: Ira has Quixotitis."))
    space.revert(next(change.id for change in space.history() if change.action.startswith("add")))

    space.forget("Ira")

    assert "zanzibar" not in stored_text(home)
    assert "ira has" not in stored_text(home)
    with pytest.raises(InvalidInput, match="cannot be reverted"):
        space.revert(space.history()[0].id)


def test_a_name_that_is_a_word_is_masked_only_as_a_name(space):
    said = ["Will and May think it will work.", "Will you come in May? It may rain."]
    space.add([message | {"speaker": "Tom"} for message in chat("2025-01-10", *said)])

    space.forget("Will")
    space.forget("May")

    assert [m.text for m in space.messages("2025-01-10")] == [
        "[forgotten] and [forgotten] think it will work.",
        said[1],
    ]


def test_one_who_shares_a_name_keeps_it(space):
    lines = {"Tom Baker": "Hello.", "Tom Hill": "Tom Baker is away, so ask Tom Hill. Or ask Tom."}
    space.add([m | {"speaker": who} for m, who in zip(chat("2025-01-10", *lines.values()), lines, strict=True)])

    with pytest.raises(InvalidInput, match=r"could be any of these speakers.*Tom Baker, Tom Hill"):
        space.forget("Tom")
    gone = space.forget("Tom Baker")

    (left,) = space.messages("2025-01-10")
    assert (left.speaker, left.text) == ("Tom Hill", "[forgotten] is away, so ask Tom Hill. Or ask Tom.")
    assert "share a name" in gone.notes[0]


def test_a_person_is_followed_through_a_change_of_name_and_not_into_a_namesake(space):
    speakers = [("Ira", "u1"), ("Irka", "u1"), ("Ira", "u2")]
    talk = [m | {"speaker": n, "person": p} for m, (n, p) in zip(chat("2025-01-10", *"abc"), speakers, strict=True)]
    space.add(talk)

    space.forget("u1")
    space.add([message | {"id": f"new {message['id']}"} for message in talk])

    assert [(m.speaker, m.text) for m in space.messages("2025-01-10")] == [("Ira", "c")] * 2


def test_a_person_named_as_one_of_our_own_words_breaks_nothing(told):
    for name in ("Claude", "Local", "Day", "Decision", "User"):
        told.forget(name)

    assert {event.kind for event in told.events()} == {"decision"}
    assert told.dream(now="2030-01-02").status == "done"


def test_what_superseded_a_forgotten_decision_supersedes_the_one_before(space):
    first = space.record("Jobs run on RQ", topic="Jobs", author="Tom")
    second = space.record("Jobs run on Huey", topic="Jobs", author="Ira", supersedes=[first.id])
    space.record("Jobs run on Celery", topic="Jobs", author="Tom", supersedes=[second.id])

    space.forget("Ira")

    assert [event.status for event in space.events()] == ["superseded", "active"]


def test_suggestions_and_reports_lose_her_words(space, home):
    for day in ("2025-01-10", "2025-02-10", "2025-03-10"):
        space.add(chat(day, "Stop mentioning zopiclone in every answer.", "Tom: Good morning."))
    assert "zopiclone" in space.dream().suggestions[0].text

    space.forget("Ira")

    assert "zopiclone" not in stored_text(home)


def test_what_claude_found_and_has_yet_to_answer_goes(claude, home):
    claude.add(chat("2025-01-10", BILLING.replace("Postgres", "Zanzibar")))
    claude.flush()
    claude.dream(now="2030-01-01")
    assert claude.events()[0].origin == "claude"

    claude.forget("Ira")

    assert "zanzibar" not in stored_text(home)


def test_what_the_hooks_have_not_sent_is_reached(space, home):
    unsent = home / "hooks" / "unsent" / "1.json"
    write_private(unsent, {"space": "default", "messages": chat("2025-01-10", "My secret.", "Tom: Ask Ira.")})

    space.forget("Ira")

    assert [message["text"] for message in json.loads(unsent.read_text())["messages"]] == ["Ask [forgotten]."]


def test_a_readmitted_person_is_heard_again_and_nothing_comes_back(told, talks):
    told.forget("Ira")

    told.readmit("Ira")
    told.add([*talks[:2], *chat("2025-06-01", "Ira is back.")])

    assert told.messages("2025-06-01")[0].text == "Ira is back."
    assert "sertraline" not in everything_shown(told)
    with pytest.raises(NotFound, match="nobody called 'Ira'"):
        told.readmit("Ira")


def test_the_command_previews_and_forgets(told):
    assert "This would destroy 3 messages, 1 event" in run("forget", "Ira", "--preview").output
    assert run_json("forget", "Ira", "--also", "Ира")["messages_changed"] == 3
    assert "name one thing to forget" in run("forget", status=2).stderr


def test_to_forget_again_does_not_pass_to_one_with_a_longer_name(space):
    space.add([m | {"speaker": n} for m, n in zip(chat("2025-01-10", "a", "b"), ("Ira", "Ira Petrenko"), strict=True)])

    assert [space.forget("Ira").messages for _ in range(2)] == [1, 0]


def test_her_reasons_go_from_an_event_that_an_older_telling_took_over(space, home):
    space.add(chat("2025-06-01", BILLING))
    space.add(chat("2025-01-01", "Tom: We chose Postgres for billing."))
    assert "transactions" in space.events()[0].rationale

    space.forget("Ira")

    assert (space.events()[0].choice, "transactions" in stored_text(home)) == ("Postgres", False)


def test_a_note_on_a_conflict_goes_with_the_event_that_it_repeats(space, home, tmp_path):
    event = space.record("Jobs run on Zanzibar", topic="Jobs", author="Ira", rationale="old")
    space.export(tmp_path / "notes")
    (page,) = (path for path in (tmp_path / "notes").rglob("*.md") if path.stem != "index")
    page.write_text(page.read_text().replace("** old", "** theirs"))
    space.edit(event.id, version=1, rationale="ours")
    assert space.import_(page).conflicts

    space.forget("Ira")

    assert "zanzibar" not in stored_text(home)


def test_another_persons_merge_can_still_be_reverted(space):
    space.record("Jobs run on RQ", topic="Jobs", author="Ira")
    kept = space.record("Jobs retry twice", topic="Jobs", author="Tom")
    space.merge("Jobs", version=space.show("Jobs").version, into=space.open_thread("Backend").id)
    merge = space.history()[0]

    space.forget("Ira")
    space.revert(merge.id)

    assert [event.id for event in space.show("Jobs").events] == [kept.id]

from datetime import UTC, datetime

import pytest

from tests.support import BILLING, chat, stored_text
from whythread import InvalidInput, NotFound


@pytest.mark.parametrize(
    "what",
    [{"conversation": "Chat with Ira"}, {"conversation": "Chat with Ira", "message": "m1"}, {"thread": None}],
    ids=["conversation", "message", "thread"],
)
def test_one_thing_goes_for_good_and_the_rest_stays(told, talks, home, what):
    first, *others = told.events()

    told.forget(**{name: value or first.thread for name, value in what.items()})
    told.add(talks)

    assert told.events() == others
    assert "insomnia" not in stored_text(home)


def test_a_decision_that_was_told_again_elsewhere_stays_on_that_evidence(space):
    space.add([*chat("2025-01-10", BILLING), *chat("2025-02-10", f"Tom: {BILLING}")])

    space.forget(conversation="2025-01-10")

    (event,) = space.events()
    assert (event.choice, [cited.conversation for cited in event.evidence]) == ("Postgres", ["2025-02-10"])


def test_a_space_goes_whole_and_its_name_can_be_used_again(told, talks, memory, home):
    memory.space("other").record("Jobs run on RQ")
    with pytest.raises(InvalidInput, match="give its own name"):
        told.forget(space="other")

    told.forget(space="default")

    assert (memory.spaces(), told.events(), told.history()) == (["other"], [], [])
    assert "hetzner" not in stored_text(home)
    assert told.add(talks).accepted == len(talks)


def test_what_is_not_there_is_named(told):
    with pytest.raises(NotFound, match="no message 'm9' in conversation '2025-02-01'"):
        told.forget(conversation="2025-02-01", message="m9")


def test_old_messages_that_nothing_quotes_go_in_the_dream(space, home):
    today = datetime.now(UTC).date().isoformat()
    old = chat("2020-01-10", "Tom: My cousin keeps axolotls.", BILLING)
    space.add([*old, *chat(today, "Tom: Lunch?")])
    space.prefer(version=0, keep_messages_days=30)

    space.dream(now="2099-01-01", dry_run=True)
    assert "axolotls" in stored_text(home)
    space.dream(now="2099-01-01")
    space.add(old)

    assert "axolotls" not in stored_text(home)
    assert [len(space.messages(day)) for day in ("2020-01-10", today)] == [1, 1]
    assert space.events()[0].choice == "Postgres"

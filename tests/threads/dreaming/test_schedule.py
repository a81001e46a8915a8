from datetime import UTC, datetime

from tests.support import chat
from whythread.threads.dreaming.schedule import dream_if_due


def dreams(scope):
    return dream_if_due(scope, datetime.now(UTC)) is not None


def test_a_dream_can_follow_so_many_messages(space, scope):
    space.prefer(version=0, dream_after_messages=2)

    space.add(chat("2025-01-01", "Hello"))
    assert not dreams(scope)
    space.add(chat("2025-01-02", "Hello again"))
    assert [dreams(scope), dreams(scope)] == [True, False]


def test_a_dream_can_follow_the_end_of_a_task(space, scope):
    space.open_thread("Health")
    space.end_task()
    assert not dreams(scope)

    space.prefer(version=0, dream_after_task=True)
    space.end_task()
    assert [dreams(scope), dreams(scope)] == [True, False]


def test_forgetting_the_newest_messages_does_not_set_off_dream_after_dream(space, scope):
    space.prefer(version=0, dream_after_messages=1)
    space.add(chat("2025-01-01", "Hello"))
    space.forget(conversation="2025-01-01")

    assert [dreams(scope), dreams(scope)] == [True, False]

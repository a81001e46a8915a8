"""After any mix of events, dreams, accepts and reverts, what was recorded is still there to be recalled and checked."""

import contextlib
import itertools
from datetime import date, timedelta

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from whythread import Conflict

TOPICS = {"Billing database": "billing", "Billing DB": "billing", "Web hosting": "hosting"}
CHOICES = {"billing": ["Postgres", "MariaDB"], "hosting": ["Heroku", "Hetzner"]}
REJECTED = {"billing": ["MongoDB", "Cassandra"], "hosting": ["Kubernetes", "OpenShift"]}

decisions = st.tuples(
    st.sampled_from(list(TOPICS)), st.integers(0, 1), st.integers(0, 1), st.integers(0, 900), st.booleans()
)
steps = st.lists(
    st.one_of(decisions, st.sampled_from(["dream", "accept", "accept", "revert"])), min_size=8, max_size=16
)
names = (f"space-{number}" for number in itertools.count())


def record(space, number, topic, chosen, lost, day, has_condition):
    subject = TOPICS[topic]
    return space.record(
        f"For {subject} we use {CHOICES[subject][chosen]}",
        topic=topic,
        choice=CHOICES[subject][chosen],
        rationale=f"merit {number}",
        rejected=[{"option": REJECTED[subject][lost], "reason": f"flaw {number}"}],
        revisit_if=f"in June, clause {number}" if has_condition else None,
        happened_at=date(2022, 1, 1) + timedelta(days=day),
    )


def take(space, step):
    if step == "dream":
        space.dream()
    elif step == "accept":
        space.dream()
        for suggestion in space.review()[:3]:
            with contextlib.suppress(Conflict):
                space.accept(suggestion.number)
    elif change := next((c for c in space.history() if c.action != "record an event" and not c.reverted_by), None):
        with contextlib.suppress(Conflict):
            space.revert(change.batch or change.id)


@settings(derandomize=True, max_examples=12, deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(steps)
def test_nothing_is_lost(memory, mix):
    space, recorded = memory.space(next(names)), []
    for number, step in enumerate(mix):
        if isinstance(step, tuple):
            recorded.append(record(space, number, *step))
        else:
            take(space, step)

    on_timelines = {event.id for thread in space.threads() for event in space.show(thread.id).events}
    for original in recorded:
        event, (lost,) = space.event(original.id), original.rejected
        while event.status == "retracted":
            event = space.event(event.relates_to[0])
        assert event.id in on_timelines
        context = space.recall(f"Why {original.choice} and not {lost.option}?", limit=50, max_chars=15_000).context
        assert all(
            kept in context
            for kept in (original.choice, original.rationale, lost.option, lost.reason, original.revisit_if or "")
        )
        proposal = original.statement.replace(f"we use {original.choice}", f"let's use {lost.option}")
        assert lost.option in [conflict.option for conflict in space.check(proposal).conflicts]

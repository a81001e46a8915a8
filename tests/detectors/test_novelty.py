import pytest

from whythread.detectors.meaning import Meaning
from whythread.detectors.novelty import signals_of

EVENT = "Billing runs on Postgres, not MongoDB, because invoices need transactions"


@pytest.fixture
def signals(models):
    def of(proposal, offered=None):
        text, event, option = (Meaning.of(models.encoder.encode(one)) for one in (proposal, EVENT, "MongoDB"))
        return signals_of(text, offered or {}, event, option)

    return of


@pytest.mark.parametrize(
    ("proposal", "is_new"),
    [
        ("Let's move the invoices to Zorblatt", True),
        ("let's move the invoices to cassandra", True),
        ("Let's move the invoices to MongoDB", False),
        ("Let's run MongoDB on Zorblatt", False),
        ("Let's give Postgres a replica", False),
        ("Maybe keep the invoices somewhere else", False),
    ],
)
def test_a_name_is_new_unless_the_event_has_it_or_the_option_is_named_too(signals, proposal, is_new):
    assert signals(proposal)["new_name"] is is_new


def test_only_the_new_names_chance_of_being_offered_counts(signals):
    found = signals("Let's move the invoices to Zorblatt", {"zorblatt": 0.4, "invoices": 0.9})

    assert found["new_name_offered"] == 0.4

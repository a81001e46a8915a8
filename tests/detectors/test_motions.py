import pytest

from whythread.detectors import motions
from whythread.detectors.findings import Turn

MOTION = "Motion: the allotment's water is turned off from November to March"


def decided(models, *lines):
    turns = [Turn(f"Member {number}", "user", line) for number, line in enumerate(lines)]
    findings = models.detector.read(turns).findings
    return [(found.turn, found.gist.statement) for found in findings if found.gist.kind in ("decision", "rejection")]


@pytest.mark.parametrize("votes", [["+1", "+1"], ["seconded", "aye"], ["+1, overdue", "0", "👍"], [*["+1"] * 4, "-1"]])
def test_a_carried_motion_is_one_decision_in_its_own_words(models, votes):
    assert decided(models, MOTION, *votes) == [(0, "The allotment's water is turned off from November to March")]


@pytest.mark.parametrize("votes", [["-1", "-1"], ["+1", "-1, the leeks need it"], ["nay", "opposed"]])
def test_a_lost_motion_is_none(models, votes):
    assert decided(models, MOTION, *votes) == []


def test_votes_belong_to_the_latest_wording(models):
    found = decided(models, "PROPOSAL: dues go up to 50", "-1", "-1", "PROPOSAL: dues go up to 40", "+1", "+1")

    assert found == [(3, "Dues go up to 40")]


def test_what_is_minuted_as_resolved_needs_no_votes_and_a_ticket_is_no_motion(models):
    assert decided(models, "RESOLVED: the gate is locked at dusk") == [(0, "The gate is locked at dusk")]
    assert motions.find([Turn("Ira", "user", "Resolved: the printer was unplugged")]) == {}


def test_a_figure_with_a_plus_is_no_vote():
    assert motions.find([Turn("Ira", "user", line) for line in (MOTION, "+15% on the bill", "+10 litres")]) == {}

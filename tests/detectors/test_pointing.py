import pytest

from whythread.detectors.pointing import items, pointed_at


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("1. cron\n2. a queue\n3. a worker", [1, 2, 3]),
        ("Two ways: (1) rent it; 2) buy it", [1, 2]),
        ("**1.** rent it\n**2.** buy it", [1, 2]),
        ("It costs 4.50, or 3.2 in bulk", []),
    ],
)
def test_numbered_items_are_found_and_decimals_are_not(text, numbers):
    assert [number for _, number in items(text)] == numbers


@pytest.mark.parametrize(
    ("reply", "number"),
    [
        ("ok, the second one", 2),
        ("2", 2),
        ("the latter, please", 3),
        ("давай первый", 1),
        ("біремо другий", 2),
        ("bierzemy ostatni", 3),
        ("sounds good", None),
        ("1.5 GB is enough", None),
        ("make it 4 replicas", None),
        ("fine by me, as long as we keep at least 3 replicas", None),
    ],
)
def test_a_reply_points_only_with_its_opening(reply, number):
    assert pointed_at(reply, 3) == number

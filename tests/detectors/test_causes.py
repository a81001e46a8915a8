"""On generated logs: a cause that was planted is found, and chance is not reported as one."""

import random

from whythread.detectors.causes import Call, cause_of, remedy_for

PLANTED = {
    "size": lambda given: given["size"] > 2_000_000,
    "timeout": lambda given: given["timeout"] < 10,
    "region": lambda given: given["region"] == "eu",
    "path (ending)": lambda given: given["path"].endswith(".pdf"),
    "options.retry": lambda given: given["options"]["retry"] is None,
}


def log(seed, fails):
    """Sixty calls in fifteen conversations. Whatever the cause, one call in twenty goes the other way."""
    dice = random.Random(seed)
    inputs = [
        {
            "size": round(dice.lognormvariate(14, 1)),
            "timeout": dice.choice([5, 10, 30, 60]),
            "region": dice.choice(["eu", "us", "asia", "africa"]),
            "path": f"docs/{dice.randrange(10**6)}.{dice.choice(['pdf', 'png', 'txt'])}",
            "options": {"retry": dice.choice([True, False, None])},
        }
        for _ in range(60)
    ]
    return [
        Call(f"c{n // 4}", "upload", given, fails(given, dice) != (dice.random() < 0.05))
        for n, given in enumerate(inputs)
    ]


def test_nine_in_ten_planted_causes_are_found():
    causes = [
        (field, cause_of(log(seed, lambda given, _, fails=fails: fails(given))))
        for field, fails in PLANTED.items()
        for seed in range(20)
    ]

    assert sum(bool(cause and cause.field == field) for field, cause in causes) >= 90


def test_at_most_one_in_twenty_logs_with_no_cause_gets_one():
    assert sum(bool(cause_of(log(seed, lambda _, dice: dice.random() < 0.3))) for seed in range(200)) <= 10


def test_retries_and_one_bad_afternoon_are_not_evidence():
    fine = [Call(f"c{n}", "upload", {"folder": f"f{n % 3}", "file": n}, False) for n in range(30)]
    retried = [Call(f"c{n % 2}", "upload", {"folder": "odd", "file": 99}, True) for n in range(20)]
    outage = [Call("c7", "upload", {"folder": "tax", "file": f"x{n}"}, True) for n in range(10)]

    assert (cause_of(fine + retried), cause_of(fine + outage)) == (None, None)


def test_what_worked_after_the_failure():
    calls = [
        Call(f"c{n}", "upload", {"file": n, "zip": zipped}, not zipped) for n in range(3) for zipped in (False, True)
    ]

    assert remedy_for("upload", calls) == "Setting zip to true worked afterwards, 3 of 3 times"

"""The second look at a supersession, with the shipped weights."""

from whythread.threads.succession import SUPERSEDES


def test_wording_as_a_change_tips_a_doubtful_supersession(models):
    plain, as_a_change = (models.linker.given_its_wording(0.4, replaces) for replaces in (0, 1))

    assert plain < SUPERSEDES < as_a_change


def test_wording_alone_supersedes_nothing(models):
    assert models.linker.given_its_wording(0, replaces=1) < 0.01

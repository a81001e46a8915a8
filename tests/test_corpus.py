"""The reader of the training corpus."""

import pytest

from training.corpus import read_story

TALK = "# 2025-01-10\n[settles 1] Ira: we take {c1 Postgres}\n= 1 decision | database\n"


@pytest.mark.parametrize(("header", "share"), [("", 1), ("share: 0.25\n", 0.25)])
def test_a_file_may_take_part_in_a_share_of_the_epochs(tmp_path, header, share):
    (path := tmp_path / "story.txt").write_text(header + TALK)

    story = read_story(path)

    assert (story.share, [line.text for line in story.talks[0].lines]) == (share, ["we take Postgres"])


def test_a_share_that_is_no_fraction_is_named_with_its_line(tmp_path):
    (path := tmp_path / "story.txt").write_text("share: 3\n" + TALK)

    with pytest.raises(ValueError, match=r"story\.txt line 1"):
        read_story(path)

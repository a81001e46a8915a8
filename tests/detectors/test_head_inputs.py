import pytest

from whythread.detectors.head_inputs import FLAGS, TIES, Segment, flags, surroundings


def segments(models, *texts):
    return [Segment(turn, 0, f"speaker {turn % 2}", False, models.encoder.encode(t)) for turn, t in enumerate(texts)]


@pytest.mark.parametrize("texts", [["ok"], ["🙂", "…"], ["Mongo or Postgres?", "postgres then"]])
def test_every_token_and_segment_gets_its_row(models, texts):
    talk = segments(models, *texts)

    tokens, _, ties = surroundings(talk, len(talk) - 1)

    assert ties.shape == (len(tokens), TIES) == (sum(len(one.encoded.ids) for one in talk), TIES)
    assert flags(talk).shape == (len(talk), FLAGS)


def test_a_reply_is_tied_to_the_item_that_it_points_at(models):
    talk = segments(models, "1. cron 2. a queue", "the latter")

    picked = surroundings(talk, 1)[2][: len(talk[0].encoded.ids), -2] > 0

    offsets = talk[0].encoded.offsets[picked]
    assert talk[0].encoded.text[offsets.min() : offsets.max()].strip() == "2. a queue"

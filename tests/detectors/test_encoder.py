import numpy as np
import pytest

from whythread.detectors.encoder_files import EncoderUnavailable, prepared
from whythread.detectors.meaning import Meaning

# The first eight numbers of each unit sentence vector, from the same checkpoint run by PyTorch in float32.
PYTORCH = {
    "We decided to use Postgres instead of MongoDB because we need transactions": (
        [-0.0349, 0.0397, -0.0864, -0.0288, -0.0545, -0.0458, -0.0826, -0.0102]
    ),
    "Решили взять щенка, а не котёнка": [0.0439, 0.0390, 0.0158, 0.0778, -0.0164, -0.0679, -0.0071, 0.0175],
}


@pytest.mark.parametrize("text", PYTORCH)
def test_the_int8_graph_agrees_with_pytorch(models, text):
    assert models.encoder.encode(text).vector[:8] == pytest.approx(PYTORCH[text], abs=0.02)


def test_a_long_text_is_encoded_to_its_end(models):
    text = "one more sentence. " * 400 + "Zanzibar"

    encoded = models.encoder.encode(text)

    assert len(encoded.middle) == len(encoded.ids) > 1000
    assert encoded.offsets[-1][1] == len(text)


@pytest.mark.parametrize("text", ["Postgres for billing", "🙂"])
def test_a_meaning_is_the_same_from_the_store_as_from_the_encoder(models, text):
    fresh = Meaning.of(models.encoder.encode(text))

    stored = Meaning.unpack(text, *fresh.pack())

    assert all(
        np.array_equal(getattr(stored, part), getattr(fresh, part)) for part in ("vector", "weights", "packed_words")
    )


def test_a_folder_with_another_model_is_refused(tmp_path):
    for name in ("model.safetensors", "sentencepiece.bpe.model"):
        (tmp_path / name).write_bytes(b"something else")

    with pytest.raises(EncoderUnavailable, match="is not sentence-transformers/"):
        prepared(tmp_path / "cache", tmp_path)

"""How much each token says of what a text is about. In "ok so why did we drop Redis", nearly all of it is "Redis"."""

import functools

import numpy as np

from whythread.detectors.encoder import Encoded, Floats, Ints, unit
from whythread.detectors.head import WEIGHTS

FILE = WEIGHTS / "salience.npz"
# The encoder's pieces are numbered by how common they are, which tells how much a word says in any language.
COMMON_PIECE, RARE_PIECE = 200, 40_000


def of_tokens(encoded: Encoded) -> Floats:
    model = _model()
    hidden = np.maximum(encoded.middle.astype(np.float32) @ model["w1"] + model["b1"], 0)
    weights: Floats = np.exp((hidden @ model["w2"] + model["rarity"] * rarity(encoded.ids)).clip(-8, 4))
    return weights


def pooled(encoded: Encoded, weights: Floats) -> Floats:
    """The direction of the tokens' weighted sum."""
    return unit(weights @ encoded.last.astype(np.float32))


def rarity(pieces: Ints) -> Floats:
    """From 0 for the commonest pieces to 1 for rare ones."""
    scaled: Floats = np.log(pieces.clip(COMMON_PIECE, RARE_PIECE) / COMMON_PIECE) / np.log(RARE_PIECE / COMMON_PIECE)
    return scaled.astype(np.float32)


@functools.cache
def _model() -> dict[str, Floats]:
    with np.load(FILE) as stored:
        return {name: array.astype(np.float32) for name, array in stored.items()}

"""How much each token says of what a text is about. In "ok so why did we drop Redis", nearly all of it is "Redis"."""

import functools
import hashlib

import numpy as np

from whythread.detectors.encoder import Encoded, Floats, Ints, unit
from whythread.detectors.head import WEIGHTS

FILE = WEIGHTS / "salience.npz"
# Twice as many telling words make a text count for less than twice as much beside another.
MASS_POWER = 0.7
# The encoder's pieces are numbered by how common they are, which tells how much a word says in any language.
COMMON_PIECE, RARE_PIECE = 200, 40_000


def topic_of(encoded: Encoded) -> Floats:
    """Its direction is what the text is about, and its length how much it says. So texts are joined by adding these."""
    model = _model()
    hidden = np.maximum(encoded.middle.astype(np.float32) @ model["w1"] + model["b1"], 0)
    weights = np.exp((hidden @ model["w2"] + model["rarity"] * rarity(encoded.ids)).clip(-8, 4))
    topic: Floats = unit(weights @ encoded.last.astype(np.float32)) * weights.sum() ** MASS_POWER
    return topic


def rarity(pieces: Ints) -> Floats:
    """From 0 for the commonest pieces to 1 for rare ones."""
    scaled: Floats = np.log(pieces.clip(COMMON_PIECE, RARE_PIECE) / COMMON_PIECE) / np.log(RARE_PIECE / COMMON_PIECE)
    return scaled.astype(np.float32)


@functools.cache
def version() -> str:
    """Stored topics are keyed by this, so that new weights never meet old ones' vectors."""
    return hashlib.sha256(FILE.read_bytes()).hexdigest()[:8]


@functools.cache
def _model() -> dict[str, Floats]:
    with np.load(FILE) as stored:
        return {name: array.astype(np.float32) for name, array in stored.items()}

"""A text's topic vector: its direction is what the text is about, and its length how much it says.

So texts are joined by adding theirs.
"""

import functools
import hashlib

from whythread.detectors import glossary, salience
from whythread.detectors.encoder import Encoded, Floats, unit
from whythread.detectors.encoder_files import ENCODER_ID

# Twice as many telling words make a text count for less than twice as much beside another.
MASS_POWER = 0.7
# How much a name's gloss counts beside the name. On the corpus, anything from 1 to 3 does as well.
_GLOSS_WEIGHT = 2


def topic_of(encoded: Encoded) -> Floats:
    weights = salience.of_tokens(encoded)
    direction = salience.pooled(encoded, weights)
    for gloss in glossary.glosses(encoded.text):
        share = weights[encoded.tokens_of([gloss.name])[0]].sum() / weights.sum()
        direction += _GLOSS_WEIGHT * share * gloss.vector
    topic: Floats = unit(direction) * weights.sum() ** MASS_POWER
    return topic


@functools.cache
def version() -> str:
    """Stored topics are keyed by this, so that new weights never meet old ones' vectors."""
    recipe = repr((ENCODER_ID, MASS_POWER, _GLOSS_WEIGHT)).encode()
    return hashlib.sha256(recipe + salience.FILE.read_bytes() + glossary.FILE.read_bytes()).hexdigest()[:8]

"""Formal procedure, as in minutes: a motion is put, and is carried or lost by the votes that follow."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from whythread.detectors.findings import Turn
from whythread.detectors.windows import AFTER

_PUT = re.compile(
    r"(?:(?P<settled>RESOLVED|RESOLUTION)|(?i:(?:proposed )?resolution|proposal|proposed|motion|resolved)) ?: *(?=\S)"
)
# A vote stands alone, or before a reason. "+1 to what Ana said" agrees with a remark.
_FOR = re.compile(
    r"\W*?(?:\+ ?(?:1(?![\d%])|0[.,]\d+)|👍|aye\b|seconded\b|in favou?r\b|carried\b)(?! to\b)", re.IGNORECASE
)
_AGAINST = re.compile(r"\W*?(?:[-−] ?1\b|👎|nay\b|opposed\b|i object\b)", re.IGNORECASE)
_QUORUM = 2


@dataclass(frozen=True)
class Motion:
    """`start` is where its words begin in the turn, after the label. `votes` are turns."""

    start: int
    carried: bool
    votes: tuple[int, ...]


def find(turns: Sequence[Turn]) -> dict[int, Motion]:
    """By turn, those that were put to the vote or minuted as resolved. One with no vote is left to the head."""
    put = {n: found for n, turn in enumerate(turns) if turn.role == "user" and (found := _PUT.match(turn.text))}
    motions = {}
    for number, found in put.items():
        stop = min(number + 1 + AFTER, len(turns), *(later for later in put if later > number))
        following = [n for n in range(number + 1, stop) if turns[n].role == "user"]
        ayes, nays = ([n for n in following if vote.match(turns[n].text)] for vote in (_FOR, _AGAINST))
        if found["settled"] or len(ayes) + len(nays) >= _QUORUM:
            # Groups that vote like this work by consensus, so one objection outweighs several votes.
            motions[number] = Motion(found.end(), bool(found["settled"]) or len(ayes) > 3 * len(nays), (*ayes, *nays))
    return motions

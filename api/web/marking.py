"""Cuts a message into the pieces that are quoted and those that are not."""

import re
from collections.abc import Sequence


def pieces(text: str, quotes: Sequence[str]) -> list[tuple[str, bool]]:
    if not quotes:
        return [(text, False)]
    pattern = "|".join(map(re.escape, sorted(quotes, key=len, reverse=True)))
    return [(piece, place % 2 == 1) for place, piece in enumerate(re.split(f"({pattern})", text)) if piece]

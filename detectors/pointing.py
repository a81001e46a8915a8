"""Which item of a list a reply points at: "the second one", "2", "the latter"."""

import re

from whythread.detectors.words import all_words

_LAST = -1
_ORDINALS = {
    1: r"1|1st|first|former|перв\w+|перш\w+|pierwsz\w+|jedynk\w",
    2: r"2|2nd|second|втор[оаыу]\w{1,2}|друг(?:ий|е|а|у)|drug(?:i|a|ą|ie|iego)|dwójk\w",
    3: r"3|3rd|third|трет\w+|trzec\w+|trójk\w",
    4: r"4|4th|fourth|четв[её]рт\w+|czwart(?:y|a|ą|e)",
    _LAST: r"last|latter|последн\w+|останн\w+|ostatn\w+",
}
_POINTER = re.compile("|".join(f"({words})" for words in _ORDINALS.values()))
_ITEM = re.compile(r"(?:^|(?<=[\s:;]))(?:\*\*)?\(?([1-9])[.)](?:\*\*)?(?=\s)")
_DECIMAL = re.compile(r"\d+(?:[.,:]\d+)+")
# A pointer comes at the start of a reply. Further on, "3" is a quantity.
_OPENING_WORDS = 7


def items(text: str) -> list[tuple[int, int]]:
    """Where each numbered item starts, and its number."""
    return [(found.start(), int(found[1])) for found in _ITEM.finditer(text)]


def pointed_at(reply: str, count: int) -> int | None:
    """The number of the item, among `count`, that the reply's opening names."""
    for word in list(all_words(_DECIMAL.sub("", reply)))[:_OPENING_WORDS]:
        if found := _POINTER.fullmatch(word.text):
            number = list(_ORDINALS)[(found.lastindex or 1) - 1]
            if number <= count:
                return count if number == _LAST else number
    return None

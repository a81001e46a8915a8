"""Numbers in text: whether news passes a condition's threshold, and what a note measures."""

import re
from dataclasses import dataclass

_SCALES = {1e3: "k|thousand|тыс\\w*|тис\\w*|tys\\w*", 1e6: "million|mln|млн|миллион\\w*|мільйон\\w*|milion\\w*"}
# From two upward.
SPELT = (
    "two|два|две|двух|дві|двох|dwa|dwie|dwóch",
    "three|три|тр[её]х|трьох|trzy|trzech",
    "four|четыре|четыр[её]х|чотири|чотирьох|cztery|czterech",
    "five|пят[ьи]|п['’ʼ]ят[ьи]|pięć|pięciu",
    "six|шест[ьи]|шість|шести|sześć|sześciu",
    "seven|сем[ьи]|сім|siedem|siedmiu",
    "eight|вос[ье]м[ьи]|вісім|osiem|ośmiu",
    "nine|девят[ьи]|дев['’ʼ]ят[ьи]|dziewięć|dziewięciu",
    "ten|десят[ьи]|dziesięć|dziesięciu",
    "eleven",
    "twelve",
)
_NUMBER = re.compile(
    r"(?<![\w.:/#-])(?P<sign>[-−])?(?P<whole>\d{1,3}(?:[, \u00a0]\d{3}(?!\d))+|\d{1,15})(?:[.,](?P<part>\d{1,9}))?"
    r"(?![.:/-]?\d)(?: ?(?:" + "|".join(f"(?P<x{int(scale)}>{words})" for scale, words in _SCALES.items()) + r")\b)?",
    re.IGNORECASE,
)
_SPELT_NUMBER = re.compile(r"\b(?:" + "|".join(f"({words})" for words in SPELT) + r")\b", re.IGNORECASE)
_DOWNWARD = re.compile(
    r"\b(?:below|under|less|fewer|drops?|falls?|ниже|меньше|упад\w+|нижче|менше|впад\w+|poniżej|mniej|spad\w+)\b|<",
    re.IGNORECASE,
)
# A number this many times larger or smaller than a threshold counts something else.
_SAME_SCALE = 20


@dataclass(frozen=True)
class Quantity:
    value: float
    start: int
    end: int


def quantities(text: str) -> list[Quantity]:
    """Numbers in digits, but not dates, times, versions or ids."""
    found = []
    for number in _NUMBER.finditer(text):
        value = float(re.sub(r"\D", "", number["whole"]) + "." + (number["part"] or "0"))
        scale = next((scale for scale in _SCALES if number[f"x{int(scale)}"]), 1)
        found.append(Quantity(value * scale * (-1 if number["sign"] else 1), *number.span()))
    return found


def meets_threshold(news: str, condition: str) -> bool | None:
    """Whether a number in the news reaches the condition's. None where the two have no numbers to compare."""
    limit = next(iter(_values(condition)), 0)
    near = [value for value in _values(news) if limit / _SAME_SCALE <= value <= limit * _SAME_SCALE]
    if not limit or not near:
        return None
    return min(near) <= limit if _DOWNWARD.search(condition) else max(near) >= limit


def _values(text: str) -> list[float]:
    spelt = [(found.lastindex or 0) + 1.0 for found in _SPELT_NUMBER.finditer(text)]
    return [quantity.value for quantity in quantities(text)] + spelt

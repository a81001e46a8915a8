"""Finds a person's names in text, inflected too, without being told the names: it asks about each word."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from typing import Literal

from whythread.detectors import name_words
from whythread.detectors.declension import declined, derived
from whythread.detectors.prose import Range
from whythread.detectors.words import UNSPACED, language_of

# A "name" may have several words, and then its first one "opens" it. A "spared" name is somebody else's.
Form = Literal["name", "declined", "derived", "opens", "spared"]
Known = Callable[[Form, str], bool]

_WORD = re.compile(rf"[{UNSPACED}]|(?:[^\W_{UNSPACED}]|[\u0300-\u036f\u0900-\u0dff]|(?<=[а-яі])['’ʼ](?=[яюєї]))+")
_FOLDED = str.maketrans("ё", "е", "'’ʼ\u0301")
_ASIDE = re.compile(r"[(\[|].*| [-–—] .*|(?<= )(\S+),.*")
_BEFORE, _AFTER = re.compile(r"([\w']+)[ -]$"), re.compile(r" ([\w']+)")
_STARTS_A_SENTENCE = re.compile(r"(?:^|[.!?…:\n])[\s\"“«*>(-]*$")
_ASKS = re.compile(r" [^.!\n]*\?")
_MOST_WORDS, _NEAR = 8, 200


def key_of(name: str) -> str:
    """What is left of a name when case and punctuation are set aside."""
    return " ".join(_folded(word) for word in _WORD.findall(name)[:_MOST_WORDS])


def speaker_key(name: str) -> str:
    """A speaker may go by a name that has no letters."""
    return key_of(name) or name


def parts_of(name: str) -> list[str]:
    """The keys of a full name and of each name in it. In "Ira Petrenko (design)", there are two of those."""
    words = (key_of(word) for word in _ASIDE.sub(r"\1", name).split())
    own = [w for w in words if len(w) > 1 and w not in name_words.PARTICLES and re.search(r"[^\W\d]", w)]
    return list(dict.fromkeys([key_of(name), *own]))


def forms_of(key: str) -> set[tuple[Form, str]]:
    first, _, rest = key.partition(" ")
    if rest:
        return {("name", key), ("opens", first)}
    forms: set[tuple[Form, str]] = {("name", key)}
    if key.isalpha():
        forms.update(("declined", form) for form in declined(key))
        forms.update(("derived", form) for form in derived(key))
    return forms


def find(text: str, known: Known, *, in_prose: bool = True) -> Iterator[Range]:
    """Outside prose, as in an id, no neighbour can tell a name from a word, and it is taken for the name."""
    words = list(_WORD.finditer(text))
    keys = [_folded(word[0]) for word in words]
    place = 0
    while place < len(words):
        form, length = _longest(keys[place : place + _MOST_WORDS], known)
        start, end = words[place].start(), words[place + length - 1].end()
        if form and form != "spared" and (length > 1 or not in_prose or _is_meant(form, text, start, end)):
            yield start, end
        place += length


def _longest(keys: list[str], known: Known) -> tuple[Form | None, int]:
    forms: tuple[Form, ...] = ("name", "spared")
    for length in range(len(keys), 1, -1) if known("opens", keys[0]) else ():
        if form := next((form for form in forms if known(form, " ".join(keys[:length]))), None):
            return form, length
    forms = ("name", "declined", "derived")
    return next((form for form in forms if known(form, keys[0])), None), 1


def _is_meant(form: Form, text: str, start: int, end: int) -> bool:
    word, before, after = text[start:end], text[max(start - _NEAR, 0) : start], text[end : end + _NEAR]
    is_ordinary = _folded(word) in name_words.ORDINARY
    if form == "derived" and (not word[0].isupper() or (is_ordinary and _STARTS_A_SENTENCE.search(before))):
        return False
    if form == "declined" and _is_english(before + after) and word.isascii():
        return False  # "Mary" is a Polish form of "Mara", but not in an English sentence.
    return not is_ordinary or _is_used_as_a_name(word, before, after)


def _is_used_as_a_name(word: str, before: str, after: str) -> bool:
    """Where the neighbours leave it open, a capital letter decides."""
    key = _folded(word)
    previous, following = ((m[1].casefold() if m else "") for m in (_BEFORE.search(before), _AFTER.match(after)))
    if before.endswith(("@", "_")) or after.startswith(("@", "_")) or not (before + after).strip():
        return True
    if key in name_words.MONTHS and (
        previous in name_words.BEFORE_A_MONTH or previous[:1].isdigit() or following[:1].isdigit()
    ):
        return False
    if not word[0].isupper() or (word.isupper() and (before + after).isupper()):
        if previous in name_words.DETERMINERS:
            return False
        is_addressed = previous in name_words.BEFORE_A_PERSON and following not in name_words.AFTER_A_MODAL
        return is_addressed or following in name_words.AFTER_A_PERSON or after.startswith(("'s", "’s"))
    if not _STARTS_A_SENTENCE.search(before) or following in name_words.AFTER_A_PERSON:
        return True
    if key in name_words.MODALS and (
        following in name_words.AFTER_A_MODAL or (following != "and" and _ASKS.match(after))
    ):
        return False
    return following not in name_words.SUBJECTS | name_words.DETERMINERS


def _is_english(text: str) -> bool:
    return language_of(text) == "en" and not name_words.ENGLISH_ONLY.isdisjoint(text.casefold().split())


def _folded(word: str) -> str:
    return unicodedata.normalize("NFKC", word).casefold().translate(_FOLDED)

"""Words and their stems, in English, Russian, Polish and Ukrainian. Other scripts match as they are written."""

import functools
import re
import threading
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import Stemmer

from whythread.detectors.stop_words import POLISH, STOP_WORDS, UKRAINIAN

Language = Literal["en", "ru", "pl", "uk"]

UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
# Scripts that are written without spaces match by pairs of characters. Indic vowel signs are not `\w`.
_WORD = re.compile(
    rf"(?=(?P<pair>[{UNSPACED}]{{2}}|(?<![{UNSPACED}])[{UNSPACED}]))"
    rf"|(?:[^\W_{UNSPACED}]|[\u0300-\u036f\u0900-\u0dff])+(?:['’ʼ][^\W\d_]+)?(?:\+\+|#(?!\w))?"
)
_CYRILLIC = re.compile("[а-яёіїєґ]")
# Snowball has no Ukrainian. With its own endings off and its own letters folded, the Russian stemmer serves.
_UKRAINIAN_ENDING = re.compile("(?<=...)(?:ові|еві|ого|ому|ами|ями|ими|іми|ою|ею|ів|їв|ій|ім|іх|[аия]ти(?:ся|сь)?)$")
_FOLD_CYRILLIC = str.maketrans("іїєґёы", "ииегеи", "'’ʼ")
_FOLD_POLISH = str.maketrans("ąćęłńóśźż", "acelnoszz")
_stemmers = {name: Stemmer.Stemmer(name, 0) for name in ("english", "polish", "russian")}
_stemming = threading.Lock()
_REMEMBERED_CHARS = 600


@dataclass(frozen=True)
class Word:
    text: str
    start: int
    end: int

    @property
    def stems(self) -> frozenset[str]:
        return stems(self.text)


def all_words(text: str) -> Iterator[Word]:
    """Reading asks for the words of one segment or name many times over, so those of short texts are remembered."""
    return iter(_remembered_words(text)) if len(text) <= _REMEMBERED_CHARS else _words(text)


@functools.lru_cache(1024)
def _remembered_words(text: str) -> tuple[Word, ...]:
    return tuple(_words(text))


def _words(text: str) -> Iterator[Word]:
    for found in _WORD.finditer(text):
        start, end = found.span("pair") if found["pair"] else found.span()
        yield Word(unicodedata.normalize("NFKC", text[start:end]).casefold().replace("’", "'"), start, end)


def content_words(text: str) -> list[Word]:
    """The words that say something; all of them where none does, as in the name "Go"."""
    words = list(all_words(text))
    return [word for word in words if word.text not in STOP_WORDS] or words


def terms(text: str) -> frozenset[str]:
    return frozenset(stem for word in content_words(text) for stem in word.stems)


def stems_of(query: str) -> set[frozenset[str]]:
    """Each of a query's words as its stems, so that a word with two counts once."""
    return {word.stems for word in content_words(query)}


@functools.lru_cache(50_000)
def stems(word: str) -> frozenset[str]:
    """A word's stem in each language that it may belong to, since a name or a short text does not say which."""
    with _stemming:
        if _CYRILLIC.search(word):
            forms = {word, _UKRAINIAN_ENDING.sub("", word)}
            stemmed = (_stemmers["russian"].stemWord(form.replace("і", "и")) for form in forms)
            return frozenset(stem.translate(_FOLD_CYRILLIC) for stem in stemmed)
        english, polish = _stemmers["english"].stemWord(word), _stemmers["polish"].stemWord(word)
    # A Polish stem of three letters is too often another English word.
    return frozenset({english, polish if len(polish) > 3 or not word.isascii() else english}).union(
        () if word.isascii() else {polish.translate(_FOLD_POLISH)}
    )


def alike(one: str, other: str) -> bool:
    """The same stem, or a name and its short form: "mongo" and "mongodb"."""
    return not forms_sought(one).isdisjoint(forms_offered(other))


@functools.lru_cache(50_000)
def forms_sought(word: str) -> frozenset[str]:
    """With `forms_offered`, makes `alike` a meeting of two sets, so that one word is matched against a text at once."""
    return stems(word) | {f"short of {word}", *(f"whole {short}" for short in _short_forms(word))}


@functools.lru_cache(50_000)
def forms_offered(word: str) -> frozenset[str]:
    return stems(word) | {f"whole {word}", *(f"short of {short}" for short in _short_forms(word))}


def _short_forms(word: str) -> list[str]:
    return [word[:-cut] for cut in (1, 2, 3) if len(word) - cut >= 5 and word[:-cut].isalpha()]


def share_named(name: str, text: str) -> float:
    """The share of a name's words that the text has."""
    wanted, said = content_words(name), {form for word in all_words(text) for form in forms_offered(word.text)}
    return sum(not said.isdisjoint(forms_sought(word.text)) for word in wanted) / max(len(wanted), 1)


@functools.lru_cache(20_000)
def same_name(one: str, other: str) -> bool:
    return share_named(one, other) == 1 and share_named(other, one) == 1


@functools.lru_cache(20_000)
def within_name(one: str, other: str) -> bool:
    """One is the other or a shorter form of it: "Postgres" and "managed Postgres"."""
    return share_named(one, other) == 1 or share_named(other, one) == 1


class Names:
    """Finds, among many names, those that are `within_name` of one, without trying each."""

    def __init__(self, names: Sequence[str]) -> None:
        self._names = names
        self._holding: dict[str, set[int]] = {}
        words = [[word.text for word in content_words(name)] for name in names]
        counts = Counter(word for own in words for word in own)
        self._by_rarest: dict[str, set[int]] = {}
        for number, own in enumerate(words):
            for form in (form for word in own for form in forms_offered(word)):
                self._holding.setdefault(form, set()).add(number)
            for form in forms_offered(min(own, key=counts.__getitem__)) if own else ():
                self._by_rarest.setdefault(form, set()).add(number)

    def within(self, name: str) -> list[int]:
        """A longer name has this one's rarest word, and a shorter one has its own rarest word in this."""
        sought = [forms_sought(word.text) for word in content_words(name)]
        rarest = min(sought, key=lambda forms: sum(len(self._holding.get(form, ())) for form in forms), default=())
        longer = (number for form in rarest for number in self._holding.get(form, ()))
        shorter = (number for forms in sought for form in forms for number in self._by_rarest.get(form, ()))
        return [number for number in sorted({*longer, *shorter}) if within_name(name, self._names[number])]


def language_of(text: str) -> Language:
    lowered = text.casefold()
    words = {word.text for word in all_words(lowered)}
    if _CYRILLIC.search(lowered):
        return "uk" if re.search("[іїєґ]", lowered) or words & UKRAINIAN else "ru"
    return "pl" if re.search("[ąćęłńśźż]", lowered) or len(words & POLISH) > 1 else "en"

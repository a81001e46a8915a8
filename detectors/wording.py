"""Words a finding so that it reads well away from its conversation: "Billing: Postgres, not MongoDB"."""

import re
from collections import Counter
from collections.abc import Sequence

from whythread.detectors.findings import Gist
from whythread.detectors.prose import shorten
from whythread.detectors.words import Language, content_words, language_of, share_named, within_name

_NOT: dict[Language, str] = {"en": ", not ", "ru": ", а не ", "uk": ", а не ", "pl": ", a nie "}
_RULED_OUT: dict[Language, str] = {"en": "ruled out", "ru": "отклонено", "uk": "відхилено", "pl": "odrzucono"}
_CHOSEN: dict[Language, str] = {"en": "Chosen", "ru": "Выбрано", "uk": "Обрано", "pl": "Wybrano"}
_DETERMINER = re.compile(r"^(?:the|an?|our|my|your|their|this|that|наш\w*|мо[йяи]|nasz\w*)\s+(?=\S)", re.IGNORECASE)
_STATEMENT_CHARS, _TITLE_CHARS, OPTIONS_NAMED = 200, 60, 2


def statement(sentence: str, subject: str | None, choice: str | None, rejected: Sequence[str]) -> str:
    """`sentence` is the one that says the most, and stands in where the fields alone would say too little."""
    language = language_of(sentence)
    options = ", ".join(rejected[:OPTIONS_NAMED])
    if subject and share_named(subject, choice or options) == 1:
        return statement(sentence, None, choice, rejected)
    if choice and (subject or options):
        told = choice + (_NOT[language] + options if options else "")
        return shorten(f"{heading(subject)}: {told}" if subject else capitalised(told), _STATEMENT_CHARS)
    if options:
        told = f"{heading(subject)}: {_RULED_OUT[language]}" if subject else f"{capitalised(_RULED_OUT[language])}:"
        return shorten(f"{told} {options}", _STATEMENT_CHARS)
    if choice and len(choice.split()) <= 2 and len(content_words(sentence)) <= len(choice.split()) + 1:
        return f"{_CHOSEN[language]}: {choice}"  # The sentence is no more than "ok, Postgres then".
    return plain(choice if choice and len(choice.split()) > 2 else sentence)


def plain(sentence: str) -> str:
    return capitalised(shorten(sentence, _STATEMENT_CHARS))


def title(gists: Sequence[Gist]) -> str:
    """The subject that a thread's events name most; failing that, what its first event chose or ruled out."""
    subjects = [heading(gist.subject) for gist in gists if gist.subject]
    votes = Counter({name: sum(within_name(name, other) for other in subjects) for name in subjects})
    first = gists[0]
    fallback = first.choice or next((option.name for option in first.rejected), first.statement)
    return shorten(votes.most_common(1)[0][0] if votes else heading(fallback), _TITLE_CHARS)


def heading(subject: str) -> str:
    return capitalised(_DETERMINER.sub("", subject))


def capitalised(text: str) -> str:
    """Names such as "iOS" and "s3" keep their case."""
    first = text.split(maxsplit=1)[0].rstrip(",:") if text.strip() else ""
    return text[0].upper() + text[1:] if first.islower() and first.replace("-", "").replace("'", "").isalpha() else text

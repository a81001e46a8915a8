"""An event's gist, or a free text, with the meanings that the linking models compare."""

from collections.abc import Sequence
from dataclasses import dataclass

from whythread.detectors.findings import Gist
from whythread.detectors.meaning import Meaning, Meanings

# A recorded event may be as long as a document. Its opening says what it is about; word search sees all of it.
_WHOLE_CHARS = 900


@dataclass(frozen=True, eq=False)
class Profile:
    gist: Gist
    whole: Meaning
    subject: Meaning | None
    choice: Meaning | None
    options: tuple[Meaning, ...]
    revisit: Meaning | None

    @property
    def names(self) -> tuple[Meaning, ...]:
        return (self.choice, *self.options) if self.choice else self.options


def whole_text(gist: Gist) -> str:
    return gist.text[:_WHOLE_CHARS]


def profiles(gists: Sequence[Gist], meanings: Meanings) -> list[Profile]:
    texts = list(dict.fromkeys(text for gist in gists for text in texts_of(gist)))
    known: dict[str | None, Meaning] = dict(zip(texts, meanings(texts), strict=True))
    return [
        Profile(
            gist,
            known[whole_text(gist)],
            known.get(gist.subject),
            known.get(gist.choice),
            tuple(known[name] for name in _option_names(gist)),
            known.get(gist.revisit_if),
        )
        for gist in gists
    ]


def texts_of(gist: Gist) -> list[str]:
    return list(filter(None, [whole_text(gist), gist.subject, gist.choice, gist.revisit_if, *_option_names(gist)]))


def _option_names(gist: Gist) -> list[str]:
    return [name for option in gist.rejected for name in (option.name, *option.aliases)]

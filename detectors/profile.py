"""An event's gist, or a free text, with the meanings that the linking models compare."""

from collections.abc import Sequence
from dataclasses import dataclass

from whythread.detectors.findings import Gist
from whythread.detectors.meaning import Meaning, Meanings

# A recorded event may be as long as a document. Its opening says what it is about; word search sees all of it.
_PART_CHARS, _MOST_PARTS = 900, 9


@dataclass(frozen=True, eq=False)
class Profile:
    gist: Gist
    whole: Meaning
    parts: tuple[Meaning, ...]
    subject: Meaning | None
    choice: Meaning | None
    options: tuple[Meaning, ...]
    revisit: Meaning | None

    @property
    def names(self) -> tuple[Meaning, ...]:
        return (self.choice, *self.options) if self.choice else self.options


def parts_of(gist: Gist) -> list[str]:
    return [part[:_PART_CHARS] for part in gist.parts[-_MOST_PARTS:]]


def profiles(gists: Sequence[Gist], meanings: Meanings) -> list[Profile]:
    texts = list(dict.fromkeys(text for gist in gists for text in texts_of(gist)))
    known: dict[str | None, Meaning] = dict(zip(texts, meanings(texts), strict=True))
    return [
        Profile(
            gist,
            Meaning.joined(parts := tuple(known[part] for part in parts_of(gist))),
            parts,
            known.get(gist.subject),
            known.get(gist.choice),
            tuple(known[name] for name in _option_names(gist)),
            known.get(gist.revisit_if),
        )
        for gist in gists
    ]


def texts_of(gist: Gist) -> list[str]:
    return list(filter(None, [*parts_of(gist), gist.subject, gist.choice, gist.revisit_if, *_option_names(gist)]))


def _option_names(gist: Gist) -> list[str]:
    return [name for option in gist.rejected for name in (option.name, *option.aliases)]

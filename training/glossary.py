"""Encodes the glossary. `glosses/README.md` defines its lines."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from training.encodings import KeepingEncoder
from whythread.detectors import salience
from whythread.detectors.glossary import key_of
from whythread.detectors.words import all_words

FOLDER = Path(__file__).with_name("glosses")

# How much the heading counts beside the gloss.
_FIELD_WEIGHT = 0.6
# Five bits a number lose nothing that can be measured, and the file packs to half.
_LEVELS = 15
_SHORTEST_STEM = 4


@dataclass(frozen=True)
class Term:
    names: list[str]
    gloss: str
    field: str


def read_glossary() -> list[Term]:
    return [_term(row, path) for path in sorted(FOLDER.glob("*.txt")) for row in path.read_text("utf-8").splitlines()]


def _term(row: str, path: Path) -> Term:
    match row.split(" | "):
        case [names, gloss, field]:
            return Term(names.split("; "), gloss, field)
    raise ValueError(f"{path.name}: expected `names | gloss | field`, not {row!r}")


def encode(terms: list[Term], encoder: KeepingEncoder) -> dict[str, np.ndarray]:
    glosses, fields = (
        np.array(
            [
                salience.pooled(encoded, salience.of_tokens(encoded))
                for encoded in encoder.encode_all(getattr(term, part) for term in terms)
            ]
        )
        for part in ("gloss", "field")
    )
    vectors = glosses + _FIELD_WEIGHT * fields
    rows = {key: row for row, term in enumerate(terms) for name in term.names if (key := _key(name, encoder))}
    return {
        "keys": np.array(list(rows)),
        "rows": np.array(list(rows.values()), np.int32),
        "vectors": np.round(_LEVELS * vectors / np.abs(vectors).max(axis=1, keepdims=True)).astype(np.int8),
    }


def _key(name: str, encoder: KeepingEncoder) -> str | None:
    """None for a word that the encoder has whole, and so knows; and for a stem that other words are likely to share."""
    spelt = name.removeprefix("*")
    key = key_of(all_words(name)) if spelt == name else spelt
    is_known = any(encoder.has_whole(form) for form in (spelt.lower(), spelt.capitalize()))
    stem = key.removesuffix("-")
    is_shared = not name.isascii() and (len(stem) < _SHORTEST_STEM or encoder.has_whole(stem))
    return None if is_known or is_shared else key

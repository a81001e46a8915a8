"""What a proposal names that its event does not. To the encoder, two brands are as alike as a name and its paraphrase,
but a new name is a new option."""

import functools
from collections.abc import Mapping

from whythread.detectors import glossary
from whythread.detectors.meaning import Meaning, overlap
from whythread.detectors.stop_words import STOP_WORDS
from whythread.detectors.words import all_words, content_words, forms_sought


def signals_of(text: Meaning, offered: Mapping[str, float], event: Meaning, option: Meaning) -> dict[str, float]:
    """`offered` has each of the text's words with its chance of being put forward."""
    new = {word for word in text.words if event.forms.isdisjoint(forms_sought(word))}
    names = set() if overlap(option, text).hard else new & _names_in(text.text)
    weights = dict(zip(text.words, text.weights.tolist(), strict=True))
    is_a_name = bool(_names_in(option.text)) or not option.text.islower()
    return {
        "option_is_a_name": is_a_name,
        "new_name": bool(names),
        "new_name_for_a_name": bool(names) and is_a_name,
        "new_name_offered": max((offered.get(name, 0) for name in names), default=0),
        "new_word_offered": max((weights[word] * offered.get(word, 0) for word in new), default=0),
        "rarest_new_word": max((weights[word] for word in new), default=0),
    }


@functools.lru_cache(512)
def _names_in(text: str) -> frozenset[str]:
    """The words that have a capital within the sentence, or that belong to a name in the glossary."""
    proper = {word.text for word in list(all_words(text))[1:] if text[word.start].isupper()}
    glossed = (text[gloss.name.start : gloss.name.end] for gloss in glossary.glosses(text))
    return frozenset(proper.union(word.text for name in glossed for word in content_words(name)) - STOP_WORDS)

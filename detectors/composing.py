"""Makes a finding, with its statement and its quotes, out of the phrases that the head has tagged."""

from dataclasses import replace

from whythread.detectors import dates, wording
from whythread.detectors.findings import Finding, Gist, Kind, Option, Quote
from whythread.detectors.head import Reading
from whythread.detectors.head_inputs import Segment
from whythread.detectors.prose import sentences
from whythread.detectors.spans import Fields, Phrase, fields_of
from whythread.detectors.stop_words import STOP_WORDS
from whythread.detectors.words import all_words, content_words, same_name

_TALK_QUOTED, _ASSENT_WORDS = 3, 2
_SURE_OPTION = 0.45
# A failure rules its option out, so it takes more than even odds. Chosen on the held-out corpus files.
_SURE_FAILURE = 0.7


def decision(reading: Reading, anchor: int, phrases: list[Phrase], talk: list[int], confidence: float) -> Finding:
    acts = reading.acts[anchor]
    fields = fields_of(phrases, acts["rejection"])
    kind: Kind = "rejection" if fields.rejected and not fields.choice else "decision"
    if kind == "rejection":
        fields.rejected = [(_with_its_verb(name, phrases, reading), reason) for name, reason in fields.rejected]
    quotes = _quotes(reading, anchor, fields, talk)
    subject, choice = _text(fields.subject), _text(fields.choice)
    rejected = tuple(Option(name.text, _text(reason)) for name, reason in fields.rejected)
    fullest = next((quote for quote in quotes if len(content_words(quote.text)) > _ASSENT_WORDS), quotes[0])
    telling = _sentences(reading.segments[fields.choice.segment], [fields.choice]) if fields.choice else fullest.text
    gist = Gist(
        kind=kind,
        statement=wording.statement(telling, subject, choice, _stated(fields)),
        subject=subject,
        choice=choice,
        rationale=_text(fields.rationale),
        rejected=rejected,
        revisit_if=_text(fields.revisit),
        quotes=tuple(quote.text for quote in (*quotes[1:], quotes[0])),
    )
    return Finding(
        gist=gist,
        quotes=quotes,
        confidence=confidence,
        replaces=acts["replaces"],
        dated_by=dates.clause_around(quotes[0].text, choice or next((option.name for option in rejected), None)),
    )


def trial(kind: Kind, reading: Reading, anchor: int, tried: Phrase | None) -> Finding:
    acts, segment = reading.acts[anchor], reading.segments[anchor]
    said = segment.encoded.text
    return Finding(
        gist=Gist(kind=kind, statement=wording.plain(said), choice=_text(tried), quotes=(said,)),
        quotes=(Quote(segment.turn, said),),
        confidence=acts[kind],
        dated_by=said,
        failed=_verdict(acts["failed"]) if acts["outcome"] > 0.5 else None,
    )


def _verdict(failed: float) -> bool | None:
    return None if 0.5 < failed < _SURE_FAILURE else failed > 0.5


def _stated(fields: Fields) -> list[str]:
    """A statement is read alone, so it leaves the doubtful options to the list. A rejection has to name its best."""
    options = sorted((name for name, _ in fields.rejected), key=lambda name: -name.chance)
    sure = [name for name in options if name.chance >= _SURE_OPTION] or ([] if fields.choice else options[:1])
    return [_text(name) or "" for name in sorted(sure[: wording.OPTIONS_NAMED], key=lambda name: name.place)]


def _with_its_verb(option: Phrase, phrases: list[Phrase], reading: Reading) -> Phrase:
    """Where the option is the subject too, it is an act that is turned down: "we won't sell the house"."""
    text = reading.segments[option.segment].encoded.text
    if any(phrase.field == "subject" and same_name(phrase.text, option.text) for phrase in phrases):
        for verb in list(all_words(text[: option.start]))[-1:]:
            if verb.text not in STOP_WORDS and text[verb.end : option.start] == " ":
                return replace(option, start=verb.start, text=text[verb.start : option.end])
    return option


def _quotes(reading: Reading, anchor: int, fields: Fields, talk: list[int]) -> tuple[Quote, ...]:
    telling = {phrase.segment for phrase in fields.phrases} - {anchor}
    numbers = [anchor, *sorted(telling.union([number for number in talk if number not in telling][:_TALK_QUOTED]))]
    return tuple(
        Quote(reading.segments[n].turn, _sentences(reading.segments[n], [p for p in fields.phrases if p.segment == n]))
        for n in numbers
    )


def _sentences(segment: Segment, phrases: list[Phrase]) -> str:
    """From the first sentence that holds one of the phrases to the last; with no phrase, the whole segment."""
    text = segment.encoded.text
    held = [(start, end) for start, end in sentences(text) if any(p.start < end and start < p.end for p in phrases)]
    return text[held[0][0] : held[-1][1]] if held else text


def _text(phrase: Phrase | None) -> str | None:
    return " ".join(phrase.text.replace("**", "").split()) if phrase else None

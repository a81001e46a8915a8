"""What is left of an event when messages are forgotten. One that rests on other people's words too stays."""

from collections.abc import Collection, Sequence

from whythread.detectors import wording
from whythread.detectors.stop_words import FIRST_PERSON
from whythread.detectors.words import all_words, share_named, terms
from whythread.storage.records import EventRecord, Evidence
from whythread.threads.forgetting.targets import Target
from whythread.threads.ledger import Ledger


def left_of(event: EventRecord, target: Target, ledger: Ledger, machines: Collection[str]) -> EventRecord | None:
    """`machines` are the speakers that are no person. Names are not masked here."""
    lost = [cited for cited in event.evidence if target.covers_quote(cited)]
    if event.thread in target.threads or (
        event.author in target.names and (event.origin == "recorded" or not event.evidence)
    ):
        return None
    retold = [cited for one in ledger.sightings_of(event.id) if one.role == "retelling" for cited in one.evidence]
    if not lost:
        return _less_borrowed(event, [cited for cited in retold if target.covers_quote(cited)], target)
    kept = [cited for cited in dict.fromkeys((*event.evidence, *retold)) if not target.covers_quote(cited)]
    kept.sort(key=lambda cited: cited.speaker in machines)
    if not kept or kept[0].speaker in machines:
        return None
    only_theirs = _terms(lost) - _terms(kept)
    decided = event.choice or " ".join(one.option for one in event.rejected)
    if terms(decided) & only_theirs and (not target.person or _is_theirs_alone(event, lost, kept)):
        return None
    return _reduced(event, kept, only_theirs, keeps_names=target.person is not None)


def texts_of(event: EventRecord) -> set[str]:
    """What a merge would copy into another event."""
    reasons = (one.reason for one in event.rejected)
    return set(filter(None, (event.statement, event.rationale, event.revisit_if, *event.aliases, *reasons)))


def less_copied(event: EventRecord, theirs: Collection[str]) -> EventRecord:
    """Takes out again what a merge copied from another event, which had no quotes to go by."""

    def own(joined: str | None) -> str | None:
        for text in theirs:
            joined = None if joined == text else joined and joined.replace(f"; {text}", "")
        return joined

    return event.but(
        rationale=own(event.rationale),
        revisit_if=own(event.revisit_if),
        rejected=tuple(one.model_copy(update={"reason": own(one.reason)}) for one in event.rejected),
        aliases=tuple(alias for alias in event.aliases if alias not in theirs),
    )


def _less_borrowed(event: EventRecord, lost: Sequence[Evidence], target: Target) -> EventRecord:
    """An event that an older telling took over has kept the reasons of the telling that it was first found in."""
    reasons = (
        event.rationale,
        event.revisit_if,
        *(text for one in event.rejected for text in (one.option, one.reason)),
    )
    only_theirs = _terms(lost) - _terms(event.evidence)
    if event.origin == "recorded" or only_theirs.isdisjoint(terms(" ".join(filter(None, reasons)))):
        return event
    return _reduced(event, list(event.evidence), only_theirs, keeps_names=target.person is not None)


def _is_theirs_alone(event: EventRecord, lost: Sequence[Evidence], kept: Sequence[Evidence]) -> bool:
    """They settled it, and either spoke for themselves, or nobody else named any of the options."""
    options = terms(" ".join([event.choice or "", *(one.option for one in event.rejected)]))
    is_personal = any(word.text in FIRST_PERSON for word in all_words(event.evidence[0].quote))
    return event.evidence[0] in lost and (is_personal or options.isdisjoint(_terms(kept)))


def _reduced(
    event: EventRecord, kept: list[Evidence], only_theirs: frozenset[str], *, keeps_names: bool
) -> EventRecord:
    """With `keeps_names`, what the team decided on and turned down stays, whoever named it. Their reasons go."""
    said = " ".join(cited.quote for cited in kept)

    def name(text: str | None) -> str | None:
        return text if text and (keeps_names or not terms(text) & only_theirs) else None

    def reason(text: str | None) -> str | None:
        is_others = text and not terms(text) & only_theirs and (event.corrected or share_named(text, said) >= 0.5)
        return text if is_others else None

    rejected = tuple(o.model_copy(update={"reason": reason(o.reason)}) for o in event.rejected if name(o.option))
    subject, options = name(event.subject), [one.option for one in rejected]
    names = terms(" ".join(filter(None, (subject, event.choice, *options))))
    leaks = terms(event.statement) & (only_theirs - names)
    return event.but(
        statement=wording.statement(kept[0].quote, subject, event.choice, options) if leaks else event.statement,
        subject=subject,
        rationale=reason(event.rationale),
        rejected=rejected,
        revisit_if=reason(event.revisit_if),
        aliases=tuple(filter(reason, event.aliases)),
        evidence=tuple(kept),
        corrected=True,
    )


def _terms(quotes: Sequence[Evidence]) -> frozenset[str]:
    return terms(" ".join(cited.quote for cited in quotes))

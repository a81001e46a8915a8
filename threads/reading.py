"""Reads what is new in conversations with the local detector, a window at a time, oldest first."""

import contextlib
import logging
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import cast

import numpy as np

from whythread.detectors.encoder import unit
from whythread.detectors.encoder_files import ENCODER_ID
from whythread.detectors.findings import Role, Turn
from whythread.detectors.local import Remark, Report
from whythread.detectors.meaning import pack_vector
from whythread.detectors.prose import SEGMENT_CHARS, segments
from whythread.detectors.windows import CORE, window_at
from whythread.detectors.words import terms
from whythread.storage.records import MessageRecord
from whythread.storage.transaction import Transaction
from whythread.storage.vectors import Passage
from whythread.threads import recurrence, sightings
from whythread.threads.errors import Unavailable, WhythreadError, trace
from whythread.threads.ledger import Draft, Ledger
from whythread.threads.meanings import profiles_of_gists
from whythread.threads.scope import Scope, is_current

log = logging.getLogger(__name__)

# The acts whose repetition the dream looks for.
_HABITS = ("asks", "corrects", "explains")
# The head and placing use one core, so the others encode this many of the next messages meanwhile.
_AHEAD = 48
# Within what PostgreSQL's full text can hold for one message.
_TERM_CHARS, _MOST_TERMS = 64, 3_500


@dataclass(frozen=True)
class Stretch:
    """Messages in a row. Those at the places in `core` are reported on; the others are context."""

    messages: list[MessageRecord]
    core: range

    @property
    def own(self) -> list[MessageRecord]:
        return self.messages[self.core.start : self.core.stop]

    @property
    def turns(self) -> list[Turn]:
        return [Turn(m.speaker, cast("Role", m.role), "" if m.fault else m.text) for m in self.messages]

    @property
    def fingerprint(self) -> list[tuple[int, int, bool]]:
        return [(message.number, message.version, message.claude == "read") for message in self.messages]


def catch_up(
    scope: Scope, conversations: Collection[str] | None = None, progress: Callable[[int], None] | None = None
) -> None:
    """Read to the end. `progress` is told how many messages are left."""
    renew_vectors(scope)
    while read_next(scope, conversations):
        if progress:
            progress(backlog(scope))


def catch_up_if_possible(scope: Scope) -> None:
    """For work that stands on its own: without the encoder, the messages go on waiting."""
    with contextlib.suppress(Unavailable):
        catch_up(scope)


def backlog(scope: Scope) -> int:
    with scope.reading() as transaction:
        return transaction.messages.count_pending()


def read_next(scope: Scope, conversations: Collection[str] | None = None, *, wait: bool = True) -> bool:
    """Read one window, and say whether there was one. Without `wait`, a space that another is reading has none."""
    with scope.holding("reading", wait=wait) as got:
        if not got:
            return False
        with scope.reading() as transaction:
            waiting = transaction.messages.first_pending(CORE + _AHEAD, conversations)
            stretch = _window_of(transaction, waiting[0]) if waiting else None
        if stretch:
            _read(scope.acting_as("local detector", "detection"), stretch, waiting)
        return stretch is not None


def renew_vectors(scope: Scope) -> None:
    """Vectors from another encoder cannot be compared with ours, so everything is read again."""
    with scope.reading() as transaction:
        if transaction.space.encoder in (None, ENCODER_ID):
            return
    with scope.writing() as transaction:
        transaction.vectors.clear()
        transaction.messages.mark_all_pending()
        transaction.update_space(encoder=ENCODER_ID)
        transaction.start_epoch()


def _window_of(transaction: Transaction, message: MessageRecord) -> Stretch:
    window = window_at(transaction.messages.place_of(message), transaction.messages.count(message.conversation))
    messages = transaction.messages.stretch(message.conversation, window.start, window.stop)
    opener = transaction.messages.opener_of(message) if window.start == 0 else []
    shift = len(opener) - window.start
    return Stretch(opener + messages, range(window.core.start + shift, window.core.stop + shift))


def _read(scope: Scope, stretch: Stretch, waiting: list[MessageRecord]) -> None:
    try:
        spoken = (
            message.text for message in (*stretch.messages, *waiting) if message.role != "tool" and not message.fault
        )
        scope.models.encoder.encode_ahead(dict.fromkeys(text[a:b] for text in spoken for a, b in segments(text)))
        report = scope.models.detector.read(stretch.turns, stretch.core)
        # All at once, their texts are encoded side by side and stored in one write.
        profiles_of_gists(scope, scope.ledger(), [finding.gist for finding in report.findings])
        _save(scope, stretch, report)
    except WhythreadError:
        raise
    except Exception as error:  # noqa: BLE001
        _isolate(scope, stretch, error)


def _save(scope: Scope, stretch: Stretch, report: Report) -> None:
    """The models run outside the transaction, so it writes only if neither the window nor the ledger has moved."""
    passages = _passages(scope, stretch, report)
    while True:
        draft = Draft(scope.ledger())
        outdated = _outdated(scope, draft, stretch)
        ours = [m for m in stretch.own if not (m.sealed or m.fault) and (m.claude != "read" or m.number in outdated)]
        findings = [finding for finding in report.findings if stretch.messages[finding.turn] in ours]
        sightings.reconcile(scope, draft, ours, sightings.bind(findings, stretch.messages, "local"))
        recurrence.follow(scope, draft, stretch.own, [(stretch.messages[r.turn], r) for r in report.remarks])
        with scope.writing() as transaction:
            if _window_of(transaction, stretch.own[0]).fingerprint != stretch.fingerprint:
                return
            if is_current(transaction, draft):
                unsettled = sightings.drop_orphans(transaction, draft)
                scope.save(transaction, draft, f"read {stretch.own[0].conversation}")
                transaction.vectors.save_passages(passages, transaction.advance("passage_revision"))
                transaction.messages.mark([message.number for message in stretch.own], pending=False)
                transaction.messages.mark(outdated, claude="due" if scope.core.settings.with_claude else None)
                sightings.read_again(scope, transaction, unsettled)
                return


def _outdated(scope: Scope, ledger: Ledger, stretch: Stretch) -> list[int]:
    """What Claude found stands, and the local detector keeps off, until words that it quoted are edited away."""
    quoting = [
        (message.number, cited)
        for message in stretch.own
        if message.claude == "read"
        for sighting in ledger.sightings_at(message.conversation, message.id)
        for cited in sighting.evidence
    ]
    if not quoting:
        return []
    with scope.reading() as transaction:
        found = [transaction.messages.by_id(cited.conversation, [cited.message]).values() for _, cited in quoting]
    return [
        n
        for (n, cited), own in zip(quoting, found, strict=True)
        if not any(cited.quote in m.text and not m.removed for m in own)
    ]


def _passages(scope: Scope, stretch: Stretch, report: Report) -> dict[int, Passage]:
    remarks = {turn: [remark for remark in report.remarks if remark.turn == turn] for turn in stretch.core}
    return {
        m.number: _passage(scope, m, remarks[turn])
        for turn, m in zip(stretch.core, stretch.own, strict=True)
        if m.pending
    }


def _passage(scope: Scope, message: MessageRecord, remarks: list[Remark]) -> Passage:
    """A message's vector is the mean over its own words. One with none, such as a code block, goes by its opening."""
    if message.fault or not message.text.strip():
        return Passage()
    vectors = [remark.meaning.vector for remark in remarks] or [
        scope.models.encoder.encode(message.text[:SEGMENT_CHARS]).vector
    ]
    chance, act = max(((remark.acts[act], act) for remark in remarks for act in _HABITS), default=(0, ""))
    searchable = sorted(term for term in terms(message.text) if len(term) <= _TERM_CHARS)[:_MOST_TERMS]
    return Passage(pack_vector(unit(np.mean(vectors, axis=0))), " ".join(searchable), act, chance)


def _isolate(scope: Scope, stretch: Stretch, error: Exception) -> None:
    """Find the messages that break the detector, so that the queue can move on without them."""
    suspects = [message for message in stretch.messages if not message.fault]
    if not suspects:
        raise error
    # Where none breaks it alone, the newest is the likeliest cause.
    numbers = [m.number for m in suspects if _breaks(scope, m)] or [max(message.number for message in suspects)]
    log.error("messages %s of space %s were set aside: %s", numbers, scope.space, trace(error))
    with scope.writing() as transaction:
        transaction.messages.mark(numbers, fault=type(error).__name__)


def _breaks(scope: Scope, message: MessageRecord) -> bool:
    try:
        scope.models.detector.read(Stretch([message], range(1)).turns)
    except Exception:  # noqa: BLE001
        return True
    return False

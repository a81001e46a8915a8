"""Has Claude rewrite the plain summaries that a reader will see. A plain one stays until a better one passes."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

from whythread.detectors.claude import summary as writing
from whythread.detectors.claude.api import Answer, BadReply
from whythread.detectors.secrets import mask
from whythread.storage.records import SummaryRecord
from whythread.threads import folding, views
from whythread.threads.claude import spending
from whythread.threads.claude.batches import Errand
from whythread.threads.context import record_line
from whythread.threads.dreaming.summaries import essentials, is_essential
from whythread.threads.ledger import Ledger
from whythread.threads.present import timeline_view
from whythread.threads.scope import Scope

_ROUTINE_SHOWN = 150
_LEAST_CHARS = 200


def errands(ledger: Ledger, leave: Collection[str]) -> Iterator[Errand]:
    """`leave` has the ids of summaries that are already out, and of threads to keep off."""
    stored = ledger.all(SummaryRecord)
    for thread in sorted({summary.thread for summary in stored.values() if summary.origin == "plain"} - set(leave)):
        timeline = timeline_view(ledger, ledger.threads[thread])
        for fold in _folds(folding.fold(timeline)):
            summary = stored[fold.summary.id]
            if summary.origin == "plain" and summary.id not in leave:
                keep, size = essentials(fold.events), max(len(summary.text), _LEAST_CHARS)
                prompt = writing.prompt(timeline.title, fold.label, _lines(fold.events), keep, size)
                yield Errand(
                    "summary", prompt, {"id": summary.id, "version": summary.version, "keep": keep, "size": size}
                )


def write_now(scope: Scope, errand: Errand) -> str | None:
    """Gives why the summary was not rewritten, if it was not."""
    try:
        return _use(scope, errand.ticket, spending.ask(scope, errand.prompt))
    except BadReply as error:
        return _keep_plain(scope, errand.ticket, str(error))


def settle(scope: Scope, ticket: dict[str, Any], result: Answer | str) -> None:
    """One that a batch did not answer stays plain, and so is asked for again the next night."""
    if isinstance(result, Answer):
        try:
            fault = _use(scope, ticket, result.parsed(writing.Reply))
        except BadReply as error:
            fault = _keep_plain(scope, ticket, str(error))
        if fault:
            spending.note_problem(scope, fault)


def _use(scope: Scope, ticket: dict[str, Any], reply: writing.Reply) -> str | None:
    if fault := writing.fault_in(reply, ticket["keep"], ticket["size"]):
        return _keep_plain(scope, ticket, fault)
    _update(scope, ticket, "rewrite a summary", text=mask(reply.summary.replace("\x00", "").strip()), origin="claude")
    return None


def _keep_plain(scope: Scope, ticket: dict[str, Any], fault: str) -> str:
    """It is not asked for again until its events change: the same question would cost the same every night."""
    _update(scope, ticket, "keep a plain summary", origin="kept plain")
    return f"Claude's summary {ticket['id']} was refused, and the plain one stays: {fault}"


def _update(scope: Scope, ticket: dict[str, Any], action: str, **fields: str) -> None:
    with scope.editing(action) as draft:
        summary = draft.all(SummaryRecord).get(ticket["id"])
        if summary and summary.version == ticket["version"]:
            draft.put(summary.but(**fields))


def _folds(items: Sequence[folding.Fold | views.Event]) -> Iterator[folding.Fold]:
    for item in items:
        if isinstance(item, folding.Fold):
            yield item
            yield from _folds(item.inside)


def _lines(events: Sequence[views.Event]) -> list[str]:
    """Of a long routine, an even sample."""
    step = len(events) // _ROUTINE_SHOWN + 1
    return [record_line(event) for place, event in enumerate(events) if is_essential(event) or not place % step]

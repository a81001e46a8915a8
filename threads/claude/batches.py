"""Message Batches: half the price, within a day. What is out is on disk, so a restart picks it up."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from whythread.detectors.claude.api import Answer, NoBatches, Prompt
from whythread.storage.records import ErrandRecord
from whythread.threads.claude import spending
from whythread.threads.ledger import new_id
from whythread.threads.scope import Scope

# Takes an errand's ticket, and its answer or else why there is none: "errored", "canceled" or "expired".
Settler = Callable[[Scope, dict[str, Any], Answer | str], None]

_ERRANDS_PER_BATCH = 2000


@dataclass(frozen=True)
class Errand:
    kind: str
    prompt: Prompt[Any]
    ticket: dict[str, Any]
    # The messages that count as sent while it is out.
    messages: Sequence[int] = ()


def send(scope: Scope, errands: Iterable[Errand], settlers: Mapping[str, Settler]) -> None:
    """As many as today's cap allows, in one batch. Raises `NoBatches` where the server has none."""
    left, prefix = spending.tokens_left(scope), new_id("")
    prompts: dict[str, Prompt[Any]] = {}
    records: list[ErrandRecord] = []
    capped = False
    for errand in errands:
        left -= errand.prompt.estimated_tokens
        if (capped := left < 0) or len(records) == _ERRANDS_PER_BATCH:
            break
        # Ids sort in the order of asking, which is the order in which answers are used.
        id_ = f"{prefix}-{len(records):05}"
        prompts[id_] = errand.prompt
        records.append(
            ErrandRecord(
                id=id_, kind=errand.kind, ticket=errand.ticket, estimated_tokens=errand.prompt.estimated_tokens
            )
        )
        with scope.writing() as transaction:
            transaction.errands.save(records[-1:])
            transaction.messages.mark(errand.messages, claude="sent")
    if records:
        _post(scope, prompts, records, settlers)
    if capped:
        raise spending.cap_reached(scope)


def collect(scope: Scope, settlers: Mapping[str, Settler]) -> None:
    """Use the answers of batches that have ended. Hold the space's `claude` claim: then nothing is half sent."""
    with scope.reading() as transaction:
        out = [errand for errand in transaction.errands.all() if errand.kind in settlers]
    for batch in dict.fromkeys(errand.batch for errand in out):
        results = spending.claude_of(scope).batch_results(batch) if batch else {}
        if results is not None:
            for errand in (errand for errand in out if errand.batch == batch):
                _settle(scope, errand, results.get(errand.id, "expired"), settlers)


def _post(
    scope: Scope, prompts: dict[str, Prompt[Any]], records: list[ErrandRecord], settlers: Mapping[str, Settler]
) -> None:
    try:
        batch = spending.claude_of(scope).send_batch(prompts)
    except Exception as error:
        for record in records:
            _settle(scope, record, "errored" if isinstance(error, NoBatches) else "canceled", settlers)
        raise
    with scope.writing() as transaction:
        transaction.errands.save([record.but(batch=batch) for record in records])
    spending.note_problem(scope, None)


def _settle(scope: Scope, errand: ErrandRecord, result: Answer | str, settlers: Mapping[str, Settler]) -> None:
    settlers[errand.kind](scope, errand.ticket, result)
    with scope.writing() as transaction:
        transaction.errands.delete([errand.id])
    if isinstance(result, Answer):
        spending.count(scope, result)

"""The core, which every door shares, and a scope: one actor's access to one space."""

import contextlib
import threading
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import TypeVar

from whythread.storage.database import StoreError, Unstorable
from whythread.storage.records import ChangeRecord, Entity, Entry
from whythread.storage.store import Store, Totals
from whythread.storage.transaction import Transaction
from whythread.threads.errors import InvalidInput, Unavailable
from whythread.threads.forgetting.tombstones import Tombstones
from whythread.threads.index import EventIndex, PassageIndex
from whythread.threads.ledger import Draft, Ledger
from whythread.threads.models import Models, load_models
from whythread.threads.requests import space_name
from whythread.threads.settings import Settings
from whythread.threads.upkeep import keep_up

T = TypeVar("T")

_SPACES_REMEMBERED = 256


@dataclass
class Remembered:
    """What a process keeps of a space between requests. Each part is checked against the store before use."""

    ledger: Ledger
    events: EventIndex = field(default_factory=EventIndex)
    passages: PassageIndex = field(default_factory=PassageIndex)


class Core:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        with explained():
            self.store = Store.open(settings.home, settings.database_url)
        # Set when messages arrive, to wake a worker in this process.
        self.arrivals = threading.Event()
        # How many have arrived in this process.
        self.received = 0
        self._spaces: OrderedDict[str, Remembered] = OrderedDict()
        self._lock = threading.Lock()

    def scope(self, space: str, *, who: str, source: str, key: str | None = None) -> "Scope":
        return Scope(self, space_name(space), who, source, key=key)

    def spaces(self, *, pending: bool = False) -> list[str]:
        with explained():
            return self.store.spaces(pending=pending)

    def totals(self) -> Totals:
        with explained():
            return self.store.totals()

    def remembered(self, space: str, epoch: str) -> Remembered:
        with self._lock:
            known = self._spaces.pop(space, None)
            self._spaces[space] = known if known and known.ledger.epoch == epoch else Remembered(Ledger(epoch))
            if len(self._spaces) > _SPACES_REMEMBERED:
                self._spaces.popitem(last=False)
            return self._spaces[space]

    def close(self) -> None:
        self.store.close()


@dataclass(frozen=True)
class Scope:
    core: Core
    space: str
    who: str
    source: str
    # Changes that share a batch, such as an import's, are reverted together.
    batch: str | None = None
    # The id of the key that the actor came in with.
    key: str | None = None

    @property
    def models(self) -> Models:
        return load_models(self.core.settings)

    def acting_as(self, who: str, source: str, batch: str | None = None) -> "Scope":
        return replace(self, who=who, source=source, batch=batch)

    @contextlib.contextmanager
    def reading(self) -> Iterator[Transaction]:
        with explained(), self.core.store.reading(self.space) as transaction:
            yield transaction

    @contextlib.contextmanager
    def writing(self) -> Iterator[Transaction]:
        with explained(), self.core.store.writing(self.space) as transaction:
            yield transaction

    @contextlib.contextmanager
    def holding(self, work: str, *, wait: bool = True) -> Iterator[bool]:
        """Keeps every other thread and process from doing this work on this space."""
        with explained(), self.core.store.holding(self.space, work, wait=wait) as got:
            yield got

    def ledger(self, transaction: Transaction | None = None) -> Ledger:
        """The space as the transaction sees it, which must not have written yet; with none, as it is now."""
        if transaction is None:
            with self.reading() as own:
                return self.ledger(own)
        space = transaction.space
        remembered = self.core.remembered(self.space, space.epoch)
        known = remembered.ledger
        if known.revision < space.revision:
            known = remembered.ledger = known.advanced(transaction.entities.since(known.revision), space.revision)
        return known

    def masked(self, value: T, field: str = "") -> T:
        """Without the names that the space has forgotten. Saving masks them too, but a request is used before that."""
        with self.reading() as transaction:
            return Tombstones.of(transaction).masked(value, field)

    @contextlib.contextmanager
    def editing(self, action: str) -> Iterator[Draft]:
        """A draft of the latest state, saved as one change when the block ends. No model may run inside."""
        with self.writing() as transaction:
            draft = Draft(self.ledger(transaction))
            yield draft
            self.save(transaction, draft, action)

    def save(
        self,
        transaction: Transaction,
        draft: Draft,
        action: str,
        *,
        also: Sequence[Entry] = (),
        reverts: int | None = None,
    ) -> ChangeRecord | None:
        """Write a draft, and enter it in the history with the entries in `also`. No difference, no change."""
        tombstones = Tombstones.of(transaction)
        for _, after in draft.differences(Entity) if tombstones.of_people else ():
            draft.put(tombstones.masked(after))
        keep_up(draft)
        differences = draft.differences(Entity)
        if differences:
            revision = transaction.advance("revision")
            transaction.entities.save([after.but(revision=revision) for _, after in differences])
        entries = [*also, *(entry_of(before, after) for before, after in differences)]
        return self._enter(transaction, tombstones, action, entries, reverts) if entries or reverts else None

    def log(self, transaction: Transaction, action: str, entries: Sequence[Entry]) -> ChangeRecord:
        """Enter in the history what was written without a draft."""
        return self._enter(transaction, Tombstones.of(transaction), action, entries, None)

    def _enter(
        self,
        transaction: Transaction,
        tombstones: Tombstones,
        action: str,
        entries: Sequence[Entry],
        reverts: int | None,
    ) -> ChangeRecord:
        change = ChangeRecord(
            number=transaction.advance("last_change"),
            at=datetime.now(UTC),
            who=self.who,
            key=self.key,
            source=self.source,
            action=action,
            batch=self.batch,
            reverts=reverts,
        )
        change = tombstones.masked(change).but(entries=tuple(entries))
        transaction.changes.save(change)
        return change


def is_current(transaction: Transaction, ledger: Ledger) -> bool:
    return (transaction.space.epoch, transaction.space.revision) == (ledger.epoch, ledger.revision)


def snapshot(entity: Entity) -> dict[str, object]:
    return entity.model_dump(mode="json", exclude={"revision", "removed"})


@contextlib.contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except Unstorable as error:
        raise InvalidInput(str(error)) from error
    except StoreError as error:
        raise Unavailable(str(error)) from error


def entry_of(before: Entity | None, after: Entity) -> Entry:
    return Entry(
        kind=after.entity,
        id=after.id,
        before=snapshot(before) if before else None,
        after=None if after.removed else snapshot(after),
    )

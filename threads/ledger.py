"""A space's threads, events and what hangs on them, in memory at one revision. A draft is a ledger being changed."""

import secrets
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from typing import Any, Self, TypeVar, cast

from whythread.storage.records import ENTITIES, Entity, EventRecord, SightingRecord, SummaryRecord, ThreadRecord

E = TypeVar("E", bound=Entity)
Group = tuple[str, ...]

LINKS = ("supersedes", "depends_on", "outcome_of", "relates_to")
_ID_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"


def new_id(prefix: str) -> str:
    return prefix + "".join(secrets.choice(_ID_LETTERS) for _ in range(9))


def in_time(event: EventRecord) -> tuple[datetime, datetime, str]:
    return event.happened_at, event.recorded_at, event.id


class Ledger:
    """Never changes once shared, so it is a snapshot: readers hold no lock."""

    def __init__(self, epoch: str = "") -> None:
        self.epoch = epoch
        self.revision = 0
        self._entities: dict[str, dict[str, Any]] = {name: {} for name in ENTITIES}
        self._removed_at_version: dict[tuple[str, str], int] = {}
        self._groups: dict[Group, set[str]] = {}
        self._own_groups: set[Group] = set()
        self._in_order: dict[str, list[EventRecord]] = {}

    def advanced(self, written: Iterable[Entity], revision: int) -> "Ledger":
        later = Ledger()._copy(self)
        for entity in written:
            later._apply(entity)
        later.revision = revision
        return later

    @property
    def threads(self) -> Mapping[str, ThreadRecord]:
        return self.all(ThreadRecord)

    @property
    def events(self) -> Mapping[str, EventRecord]:
        """Retracted ones too."""
        return self.all(EventRecord)

    def all(self, kind: type[E]) -> Mapping[str, E]:
        return cast("Mapping[str, E]", self._entities[kind.entity])

    def was_removed(self, kind: type[Entity], id_: str) -> bool:
        return (kind.entity, id_) in self._removed_at_version

    def live(self, ids: Iterable[str]) -> list[EventRecord]:
        """Those of the events that exist and are not retracted."""
        events = self.events
        return [event for id_ in ids if (event := events.get(id_)) and not event.retracted]

    def events_of(self, thread: str, as_of: datetime | None = None) -> list[EventRecord]:
        if thread not in self._in_order:
            self._in_order[thread] = sorted(self.live(self._groups.get(("on thread", thread), ())), key=in_time)
        return [event for event in self._in_order[thread] if as_of is None or event.happened_at <= as_of]

    def all_events_of(self, thread: str) -> list[EventRecord]:
        return self._members(EventRecord, "on thread", thread)

    def linking_to(self, event: str, link: str) -> list[EventRecord]:
        found = self._groups.get((link, event))
        return sorted(self.live(found), key=in_time) if found else []

    def sightings_of(self, event: str) -> list[SightingRecord]:
        if ("of event", event) not in self._groups:
            return []
        return sorted(self._members(SightingRecord, "of event", event), key=lambda sighting: (sighting.at, sighting.id))

    def sightings_at(self, conversation: str, message: str) -> list[SightingRecord]:
        return self._members(SightingRecord, "at message", conversation, message)

    def summaries_of(self, thread: str) -> list[SummaryRecord]:
        return self._members(SummaryRecord, "summing up", thread)

    def _members(self, kind: type[E], *group: str) -> list[E]:
        entities = self.all(kind)
        return [entities[id_] for id_ in sorted(self._groups.get(group, ()))]

    def _copy(self, other: "Ledger") -> Self:
        self.epoch, self.revision = other.epoch, other.revision
        self._entities = {name: entities.copy() for name, entities in other._entities.items()}
        self._removed_at_version = other._removed_at_version.copy()
        self._groups = other._groups.copy()
        return self

    def _apply(self, entity: Entity) -> None:
        entities = self._entities[entity.entity]
        if isinstance(entity, EventRecord):
            self._in_order.clear()
        if old := entities.pop(entity.id, None):
            for group in _groups_of(old):
                self._own(group).discard(entity.id)
        if entity.removed:
            self._removed_at_version[entity.entity, entity.id] = entity.version
            return
        entities[entity.id] = entity
        for group in _groups_of(entity):
            self._own(group).add(entity.id)

    def _own(self, group: Group) -> set[str]:
        """Groups are shared with the ledger that this one was copied from, until they change."""
        if group not in self._own_groups:
            self._own_groups.add(group)
            self._groups[group] = set(self._groups.get(group, ()))
        return self._groups[group]


class Draft(Ledger):
    def __init__(self, base: Ledger) -> None:
        super().__init__()
        self._copy(base)
        self.base = base
        self._touched: dict[tuple[type[Entity], str], Entity] = {}

    def put(self, entity: E) -> E:
        """Gives the entity as it will be stored: at the next version, unless nothing in it has changed."""
        before = self.base.all(type(entity)).get(entity.id)
        if before and vars(before) == vars(entity) | {"version": before.version, "revision": before.revision}:
            entity = before
        else:
            last = before.version if before else self.base._removed_at_version.get((entity.entity, entity.id), 0)
            entity = entity.but(version=last + 1)
        self._apply(entity)
        self._touched[type(entity), entity.id] = entity
        return entity

    def remove(self, entity: Entity) -> None:
        self.put(entity.but(removed=True))

    def differences(self, kind: type[E]) -> list[tuple[E | None, E]]:
        """Each changed entity of a kind, before and after. One that was removed says so in its `removed`."""
        pairs = ((self.base.all(own).get(id_), after) for (own, id_), after in self._touched.items())
        changed = (pair for pair in pairs if isinstance(pair[1], kind) and pair[0] is not pair[1])
        return cast(
            "list[tuple[E | None, E]]", [(before, after) for before, after in changed if before or not after.removed]
        )


def _groups_of(entity: Entity) -> Iterator[Group]:
    match entity:
        case EventRecord():
            yield "on thread", entity.thread
            yield from ((link, target) for link in LINKS for target in getattr(entity, link))
        case SightingRecord():
            yield "of event", entity.event
            yield "at message", entity.conversation, entity.message
        case SummaryRecord():
            yield "summing up", entity.thread

"""Works out which speakers are the person to forget, and which names can be masked without masking somebody else."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from whythread.detectors import names
from whythread.threads.errors import InvalidInput

# A name, and the id at the source where there is one.
Speaker = tuple[str, str | None]

# A shorter id, or number, would be found in text that has nothing to do with the person.
_TELLING_ID_CHARS = 5


@dataclass(frozen=True)
class Person:
    """`given` are the names that the request gave, and `others` the speakers who stay."""

    given: Sequence[str]
    ids: frozenset[str]
    speakers: frozenset[Speaker]
    others: frozenset[Speaker]

    @classmethod
    def named(cls, given: Sequence[str], speakers: Collection[Speaker], *, again: bool) -> "Person":
        """`again` says that the name has been forgotten before. It must not then pass to one who has a part of it."""
        ids = {id_ for _, id_ in speakers if id_ in given}
        spoken = [name for name in given if name not in ids]
        theirs = {found for name in spoken for found in _called(name, speakers, ids, exactly=again or name != given[0])}
        ids |= {id_ for _, id_ in theirs if id_}
        theirs |= {speaker for speaker in speakers if speaker[1] in ids}
        others_named = {name for name, id_ in set(speakers) - theirs if id_}
        theirs |= {(name, None) for name, _ in theirs if (name, None) in speakers and name not in others_named}
        return cls(spoken, frozenset(filter(None, ids)), frozenset(theirs), frozenset(speakers) - theirs)

    @classmethod
    def member(
        cls, id_: str, given: Sequence[str], speakers: Collection[Speaker], authors: Collection[str]
    ) -> "Person":
        """A member of a group can take anybody's name, or any word for one. So messages go by their id alone, and one
        who has said nothing has nothing masked. `authors` have recorded events and sent no message."""
        theirs = frozenset(s for s in speakers if s[1] == id_ or (s[0] in authors and s[0] in given))
        return cls(given if theirs else (), frozenset([id_]), theirs, frozenset(speakers) - theirs)

    @property
    def own_names(self) -> set[str]:
        """Those that no other speaker goes by."""
        taken = {names.speaker_key(name) for name, _ in self.others}
        return {name for name in self._all_names() if names.speaker_key(name) not in taken}

    def facts(self) -> Iterator[tuple[str, str]]:
        """What to keep a digest of."""
        yield from (("person", id_) for id_ in self.ids)
        for name in self.own_names:
            yield from (
                (kind, names.speaker_key(name))
                for kind in (("speaker",) if self.ids else ("speaker", "speaker with no id"))
            )
        masked, taken = self._masked_keys(), self._taken_keys()
        for key in masked:
            yield from (
                (form, word) for form, word in names.forms_of(key) if form in ("name", "opens") or word not in taken
            )
        for key in {names.key_of(name) for name, _ in self.others}:
            if " " in key and not masked.isdisjoint(key.split()):
                yield from (("spared", key), ("opens", key.partition(" ")[0]))

    def notes(self, *, in_words: bool) -> Iterator[str]:
        masked = self._masked_keys()
        if self.given and not self.speakers:
            yield "No speaker here has that name, so it is only masked where others say it."
        if in_words:
            yield f"Masked, in all their forms: {', '.join(sorted(masked)) or 'no names'}."
        own = {key for name in self._all_names() for key in names.parts_of(name)}
        if namesakes := sorted({name for name, _ in self.others if not own.isdisjoint(names.parts_of(name))}):
            who = f" ({', '.join(namesakes)})" if in_words else ""
            yield f"Other speakers share a name{who}. Theirs stays; if they are this person, give it as another name."

    def _all_names(self) -> set[str]:
        return {*self.given, *(name for name, _ in self.speakers)}

    def _taken_keys(self) -> set[str]:
        return {key for name, _ in self.others for key in names.parts_of(name)}

    def _masked_keys(self) -> set[str]:
        """A whole name, unless another has the very same; a part of it, unless another has that part."""
        parts = {key for name in self._all_names() for key in names.parts_of(name)[1:]} - self._taken_keys()
        whole = {names.key_of(name) for name in self.own_names}
        ids = {names.key_of(id_) for id_ in self.ids if len(id_) >= _TELLING_ID_CHARS}
        return {key for key in whole | parts | ids if len(key) >= (_TELLING_ID_CHARS if key.isdigit() else 1)}


def _called(name: str, speakers: Collection[Speaker], ids: Collection[str | None], *, exactly: bool) -> set[Speaker]:
    """Those with this very name; failing that, the one whose name has it as a part, or is a part of it."""
    found = {speaker for speaker in speakers if names.speaker_key(speaker[0]) == names.speaker_key(name)}
    if not found and not exactly:
        parts = names.parts_of(name)
        found = (
            {s for s in speakers if parts[0] in names.parts_of(s[0]) or names.key_of(s[0]) in parts}
            if parts[0]
            else set()
        )
    known = {id_ for _, id_ in found if id_}
    if len(known) < 2 and (len(known) == len(found) or len({names.speaker_key(name) for name, _ in found}) < 2):
        return found
    if known.isdisjoint(ids):
        listed = ", ".join(sorted(f"{name} (id {id_})" if id_ else name for name, id_ in found)[:8])
        raise InvalidInput(f"{name!r} could be any of these speakers; give the full name, or the id: {listed}")
    return set()

"""Examines the configuration, the store, the index and the model, and repairs what can be."""

import contextlib
import os
import shutil
from collections.abc import Callable
from functools import partial

from whythread.detectors.encoder_files import ENCODER_ID
from whythread.detectors.findings import Turn
from whythread.storage.schema import VERSIONS
from whythread.threads import keys, reading, views
from whythread.threads.errors import Unavailable, WhythreadError
from whythread.threads.models import load_models
from whythread.threads.scope import Core, Scope, explained
from whythread.threads.settings import Settings

_LEAST_FREE_BYTES = 200 * 2**20
_PLAIN_DECISION = "We decided to use Postgres instead of MongoDB, because we need transactions."
_REPAIR = "run `whythread doctor --repair`"


def examine(*, repair: bool = False) -> list[views.Examination]:
    """What depends on a part that has failed is not examined."""
    found: list[views.Examination] = []

    def look(subject: str, at: Callable[[], str]) -> bool:
        try:
            with explained():
                found.append(views.Examination(subject=subject, healthy=True, text=at()))
        except WhythreadError as error:
            found.append(views.Examination(subject=subject, healthy=False, text=str(error)))
        return found[-1].healthy

    if look("settings", _settings):
        settings = Settings.from_environment()
        look("model", lambda: _model(settings))
        look("Claude", lambda: _claude(settings))
        if look("store", lambda: _store(settings)):
            with contextlib.closing(Core(settings)) as core:
                if repair:
                    look("repair", lambda: _repair(core))
                for subject, examined in (
                    ("index", _index),
                    ("queue", _queue),
                    ("forgetting", _sweeps),
                    ("keys", _keys),
                ):
                    look(subject, partial(examined, core))
    return found


def _settings() -> str:
    settings = Settings.from_environment()
    known = {f"WHYTHREAD_{name.upper()}" for name in (*Settings.model_fields, "space", "key")}
    if unknown := sorted(name for name in os.environ if name.startswith("WHYTHREAD_") and name not in known):
        raise Unavailable(f"{', '.join(unknown)} is no setting, and is ignored; is it misspelt?")
    return f"the data folder is {settings.home}"


def _model(settings: Settings) -> str:
    findings = load_models(settings).detector.read([Turn("Ira", "user", _PLAIN_DECISION)]).findings
    if not findings:
        raise Unavailable(f"it finds nothing in a plain decision; delete {settings.cache}, and it is fetched again")
    return f"the encoder {ENCODER_ID} loads, and the detector finds a plain decision"


def _claude(settings: Settings) -> str:
    if not settings.with_claude:
        return "off, so nothing leaves this machine"
    if not (settings.claude_base_url or os.environ.get("ANTHROPIC_API_KEY") or os.environ.get("ANTHROPIC_AUTH_TOKEN")):
        raise Unavailable("it is on, and ANTHROPIC_API_KEY is not set")
    return f"on, with {settings.claude_model}; no call was made to try it"


def _store(settings: Settings) -> str:
    with contextlib.closing(Core(settings)) as core:
        if faults := core.store.faults():
            raise Unavailable(f"{core.store.database.name} is not sound: {' '.join(faults)}")
        if settings.home.is_dir() and (free := shutil.disk_usage(settings.home).free) < _LEAST_FREE_BYTES:
            raise Unavailable(f"only {free // 2**20} MB are free in {settings.home}")
        return f"{core.store.database.name} is sound, in format {VERSIONS[-1]}; spaces: {len(core.spaces())}"


def _index(core: Core) -> str:
    if missing := sum(len(_unindexed(scope)) for scope in _scopes(core)):
        raise Unavailable(f"{missing} messages cannot be searched; {_REPAIR}")
    return "every message that has been read can be searched"


def _queue(core: Core) -> str:
    totals = core.totals()
    if totals.set_aside:
        raise Unavailable(
            f"{totals.set_aside} messages broke the detector, and were set aside; to try again, {_REPAIR}"
        )
    return f"{totals.pending} messages wait to be read"


def _sweeps(core: Core) -> str:
    if core.store.sweeps_due():
        raise Unavailable(f"the bytes of something forgotten are still in the files; {_REPAIR}")
    return "nothing is half done"


def _keys(core: Core) -> str:
    if made := keys.listed(core):
        return f"every door needs one; in use: {sum(key.revoked_at is None for key in made)}"
    return "none has been made, so on loopback the service is open to every program on this machine"


def _repair(core: Core) -> str:
    core.store.sweep()
    count = 0
    for scope in _scopes(core):
        with scope.writing() as transaction:
            numbers = [*transaction.vectors.unindexed(), *(m.number for m in transaction.messages.set_aside())]
            transaction.messages.mark(numbers, pending=True, fault=None)
        count += len(numbers)
        reading.catch_up(scope)
    return f"{count} messages were read again"


def _unindexed(scope: Scope) -> list[int]:
    with scope.reading() as transaction:
        return transaction.vectors.unindexed()


def _scopes(core: Core) -> list[Scope]:
    return [core.scope(space, who="whythread", source="doctor") for space in core.spaces()]

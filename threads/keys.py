"""Makes, lists, revokes and recognises keys. Only their digests are stored."""

import hashlib
import secrets
from datetime import UTC, datetime, timedelta

from whythread.storage.records import KeyRecord
from whythread.threads import views
from whythread.threads.errors import InvalidInput, NotFound, Unidentified
from whythread.threads.ledger import new_id
from whythread.threads.requests import NewKey
from whythread.threads.rights import Caller
from whythread.threads.scope import Core, explained

VISIT = timedelta(days=30)


def create(core: Core, new: NewKey) -> views.CreatedKey:
    secret = new_secret()
    key = KeyRecord(id=new_id("k"), digest=_digest(secret), created_at=datetime.now(UTC), **vars(new))
    with explained(), core.store.keys(writing=True) as keys:
        if any(other.name == new.name for other in keys.all()):
            raise InvalidInput(f"there is already a key named {new.name!r}; the history goes by names, so take another")
        keys.add(key)
    return views.CreatedKey.model_validate(vars(key) | {"secret": secret})


def listed(core: Core) -> list[views.Key]:
    with explained(), core.store.keys() as keys:
        return [views.Key.model_validate(key) for key in keys.all()]


def revoke(core: Core, name: str) -> views.Key:
    """By name or id. It holds from the next request, in every process, and signs its browsers out."""
    with explained(), core.store.keys(writing=True) as keys:
        key = next((key for key in keys.all() if name in (key.name, key.id)), None)
        if key is None:
            raise NotFound(f"there is no key {name!r}; `whythread keys list` names them")
        keys.revoke(key.id, at := key.revoked_at or datetime.now(UTC))
    return views.Key.model_validate(key.but(revoked_at=at))


def are_needed(core: Core) -> bool:
    """Revoked keys count: taking the last key away must not open the store to all."""
    with explained(), core.store.keys() as keys:
        return keys.exist()


def holder_of(core: Core, secret: str) -> Caller:
    with explained(), core.store.keys() as keys:
        return _caller(keys.by_digest(_digest(secret)), "the key is unknown, or has been revoked")


def sign_in(core: Core, secret: str) -> str:
    """Gives a token for a browser to keep in place of the key."""
    key, token = holder_of(core, secret).key or "", secrets.token_urlsafe()
    with explained(), core.store.keys(writing=True) as keys:
        keys.start_visit(_digest(token), key, datetime.now(UTC) + VISIT)
    return token


def visitor(core: Core, token: str) -> Caller:
    with explained(), core.store.keys() as keys:
        return _caller(keys.by_visit(_digest(token)), "the sign-in has ended")


def sign_out(core: Core, token: str) -> None:
    with explained(), core.store.keys(writing=True) as keys:
        keys.end_visit(_digest(token))


def new_secret() -> str:
    """Its shape is one that is masked, should it be pasted into a chat."""
    return f"wt_{secrets.token_hex(32)}"


def _caller(key: KeyRecord | None, refusal: str) -> Caller:
    if key is None or key.revoked_at:
        raise Unidentified(refusal)
    return Caller(views.Key.model_validate(key).roles, key.id, key.name)


def _digest(secret: str) -> str:
    """A secret is 256 random bits, so a slow hash would add nothing."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()

"""Claims on work, as leases: a holder renews its own, and one that is not renewed can be taken over."""

import contextlib
import secrets
import threading
import time
from collections.abc import Iterator
from datetime import timedelta

from sqlalchemy import Engine, TextClause, text
from sqlalchemy.exc import SQLAlchemyError

from whythread.storage.database import Turns

LEASE = timedelta(seconds=15)
_POLL_SECONDS = 0.02

_MAKE = text("INSERT INTO claims VALUES (:space, :work, :holder, now() + :lease) ON CONFLICT DO NOTHING")
_TAKE_OVER = text("""
    UPDATE claims SET holder = :holder, until = now() + :lease WHERE (space, work) IN (
        SELECT space, work FROM claims WHERE space = :space AND work = :work AND until < now() FOR UPDATE SKIP LOCKED)
""")
_RENEW = text("UPDATE claims SET until = now() + :lease WHERE holder = ANY(:holders)")
_RELEASE = text("DELETE FROM claims WHERE space = :space AND work = :work AND holder = :holder")


class Claims:
    """A holder that stalls past its lease does no harm: each of its writes checks that what it read still holds."""

    def __init__(self, engine: Engine) -> None:
        self._engine, self._turns = engine, Turns()
        self._held: set[str] = set()
        self._closed = threading.Event()
        threading.Thread(target=self._keep_renewing, name="leases", daemon=True).start()

    @contextlib.contextmanager
    def holding(self, space: str, work: str, *, wait: bool) -> Iterator[bool]:
        claim = {"space": space, "work": work, "holder": secrets.token_hex(8)}
        with self._turns.taking(f"{work} {space}", wait=wait) as got:
            while got and not (self._run(_MAKE, **claim) or self._run(_TAKE_OVER, **claim)):
                got = wait
                time.sleep(_POLL_SECONDS * wait)
            if not got:
                yield False
                return
            self._held.add(claim["holder"])
            try:
                yield True
            finally:
                self._held.discard(claim["holder"])
                with contextlib.suppress(SQLAlchemyError):  # With the database away, the lease runs out by itself.
                    self._run(_RELEASE, **claim)

    def close(self) -> None:
        self._closed.set()

    def _keep_renewing(self) -> None:
        while not self._closed.wait(LEASE.total_seconds() / 5):
            if holders := list(self._held):
                with contextlib.suppress(SQLAlchemyError):
                    self._run(_RENEW, holders=holders)

    def _run(self, statement: TextClause, **values: object) -> bool:
        with self._engine.begin() as connection:
            # A claim need not outlive a crash of the database, so it does not wait for the disk.
            connection.exec_driver_sql("SET LOCAL synchronous_commit = off")
            return bool(connection.execute(statement, values | {"lease": LEASE}).rowcount)

"""A PostgreSQL server of the tests' own, from the programs on PATH, with a database for each test."""

import itertools
import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import psycopg

from whythread import Memory

MISSING = "PostgreSQL with pgvector is not on PATH; docs/postgres.md says how to get it"


def is_installed():
    if not (shutil.which("initdb") and shutil.which("pg_config")):
        return False
    shared = subprocess.check_output(["pg_config", "--sharedir"], text=True).strip()
    return Path(shared, "extension", "vector.control").exists()


class Postgres:
    def __enter__(self):
        self._folder, self._numbers = Path(tempfile.mkdtemp()), itertools.count()
        # It refuses to run as root.
        self._user = "nobody" if os.geteuid() == 0 else None
        shutil.chown(self._folder, self._user or os.geteuid())
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self._port = probe.getsockname()[1]
        self._run("initdb", "--username=postgres", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync")
        self.start()
        self._execute("CREATE DATABASE migrated")
        Memory(database_url=self.url("migrated")).close()
        return self

    def __exit__(self, *_):
        self.crash()
        shutil.rmtree(self._folder)

    def url(self, database):
        return f"postgresql://postgres@127.0.0.1:{self._port}/{database}"

    def new_database(self, template="migrated"):
        name = f"test_{next(self._numbers)}"
        self._execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        return self.url(name)

    def drop(self, url):
        self._execute(f"DROP DATABASE {url.rpartition('/')[2]} WITH (FORCE)")

    def start(self):
        options = f"-p {self._port} -c listen_addresses=127.0.0.1 -c unix_socket_directories={self._folder}"
        self._run("pg_ctl", "start", "--wait", "--log", self._folder / "log", "--options", options)

    def crash(self):
        self._run("pg_ctl", "stop", "--mode=immediate")

    def _execute(self, statement):
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(statement)

    def _run(self, *command):
        environment = os.environ | {"PGDATA": str(self._folder / "data")}
        subprocess.run(command, user=self._user, cwd=self._folder, env=environment, check=True, capture_output=True)


def dumped(url):
    """Every row of every table, as text."""
    with psycopg.connect(url) as connection:
        tables = connection.execute("SELECT tablename FROM pg_tables WHERE schemaname = 'public'").fetchall()
        rows = (row for (table,) in tables for (row,) in connection.execute(f"SELECT to_jsonb(t)::text FROM {table} t"))
        return " ".join(rows)

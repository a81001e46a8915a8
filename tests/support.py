"""What many tests share: chats written briefly, the real service on loopback, and the command line."""

import contextlib
import json
import os
import re
import subprocess
import sys
import threading
import time
from datetime import datetime, timedelta
from pathlib import Path
from subprocess import PIPE

import httpx2
import pytest
from click.testing import CliRunner

from tests.postgres import dumped
from whythread.api.cli import main
from whythread.api.http.server import Server
from whythread.threads.scope import Core
from whythread.threads.settings import Settings

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples"

WHYTHREAD = str(Path(sys.executable).with_name("whythread"))

BILLING = "We decided to use Postgres for billing instead of MongoDB, because we need transactions."


def chat(day, *lines, conversation=None):
    """Messages a minute apart. A line is `Name: text`, or text alone, which Ira says."""
    start = datetime.fromisoformat(f"{day}T09:00:00Z")
    messages = []
    for number, line in enumerate(lines):
        name, colon, text = line.partition(": ")
        speaker, text = (name, text) if colon and name in ("Ira", "Tom", "Maya", "assistant") else ("Ira", line)
        messages.append(
            {
                "conversation": conversation or day,
                "id": f"m{number + 1}",
                "speaker": speaker,
                "role": "assistant" if speaker == "assistant" else "user",
                "time": (start + timedelta(minutes=number)).isoformat(),
                "text": text,
            }
        )
    return messages


def decisions(space, **filters):
    return [event for event in space.events(**filters) if event.kind in ("decision", "rejection")]


def recipe(page, heading, language):
    """The first code block in a language under a heading of the manual."""
    section = (ROOT / "docs" / page).read_text().partition(f"## {heading}\n")[2]
    return re.search(rf"```{language}\n(.*?)```", section, re.DOTALL)[1]


def run(*arguments, status=0, **options):
    result = CliRunner().invoke(main, [str(argument) for argument in arguments], catch_exceptions=False, **options)
    assert result.exit_code == status, result.output
    return result


def run_json(*arguments, **options):
    return json.loads(run(*arguments, "--json", **options).stdout)


def wait_until(condition):
    for _ in range(1500):
        if condition():
            return
        time.sleep(0.05)
    pytest.fail("it never happened")


class Service:
    """`whythread serve` in a thread of this process, so that the models load once for all tests."""

    def __enter__(self):
        ready = threading.Event()
        self.core = Core(Settings.from_environment())
        self._server = Server(self.core, port=0, on_ready=lambda _: ready.set())
        self.app = self._server.config.app
        self._thread = threading.Thread(target=self._server.serve_until_stopped)
        self._thread.start()
        assert ready.wait(600)
        self.url = self._server.url
        self.http = httpx2.Client(base_url=self.url, trust_env=False, timeout=120)
        self.api = httpx2.Client(base_url=f"{self.url}/v1/spaces/default", trust_env=False, timeout=120)
        return self

    def __exit__(self, *_):
        self.http.close()
        self.api.close()
        self._server.should_exit = True
        self._thread.join()
        self.core.close()


def stored_text(home):
    """Every byte in the data folder, and every row in PostgreSQL, in lower case."""
    files = b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file()).decode(errors="replace")
    url = os.environ.get("WHYTHREAD_DATABASE_URL", "")
    return (files + (dumped(url) if url.startswith("postgres") else "")).casefold()


def make_key(name, **roles):
    """Roles are given as `write="team"`. Gives the secret."""
    flags = [part for role, space in roles.items() for part in (f"--{role}", space)]
    return run_json("keys", "create", name, *flags)["secret"]


def bearing(key):
    return {"authorization": f"Bearer {key}"}


@contextlib.contextmanager
def served(*arguments, **environment):
    """`whythread serve` as a process of its own, and a client for it."""
    command = [WHYTHREAD, "serve", "--port", "0", "--json", *arguments]
    with subprocess.Popen(command, stdout=PIPE, stderr=PIPE, text=True, env=os.environ | environment) as process:
        try:
            url = json.loads(process.stdout.readline())["url"]
            with httpx2.Client(base_url=f"{url}/v1/spaces/default", trust_env=False, timeout=120) as client:
                yield process, client
        finally:
            process.kill()

"""The real library against a loopback Web API and Socket Mode server, which sends again what is not acknowledged."""

import itertools
import json
import queue
import threading

import pytest
from websockets.sync.server import serve as serve_sockets

from tests.support import BILLING, wait_until
from whythread import Unavailable
from whythread.api.bots.slack import SlackBot


class Workspace:
    def __init__(self):
        self.said, self.reactions, self.limited = [], [], 0
        self.connections, self.acknowledged, self._envelopes = queue.Queue(), queue.Queue(), itertools.count()
        self.sockets = serve_sockets(self._connected, "127.0.0.1", 0)
        self.connection = None
        threading.Thread(target=self.sockets.serve_forever, daemon=True).start()

    def send(self, kind, payload):
        self.connection = self.connection or self.connections.get(timeout=60)
        for attempt in range(4):
            envelope = {
                "envelope_id": f"e{next(self._envelopes)}",
                "type": kind,
                "payload": payload,
                "retry_attempt": attempt,
            }
            self.connection.send(json.dumps(envelope))
            try:
                return self.acknowledged.get(timeout=3)
            except queue.Empty:
                continue
        pytest.fail("the event was never acknowledged")

    def event(self, **fields):
        self.send("events_api", {"event": {"type": "message", "channel": "C1", "channel_type": "channel", **fields}})

    def command(self, name, text="", trigger="t1"):
        self.send(
            "slash_commands",
            {"command": name, "text": text, "channel_id": "C1", "user_id": "U1", "trigger_id": trigger},
        )

    def _connected(self, connection):
        connection.send(json.dumps({"type": "hello"}))
        self.connections.put(connection)
        for message in connection:
            self.acknowledged.put(json.loads(message)["envelope_id"])

    def __call__(self, path, fields, headers):
        method = path.removeprefix("/").partition("?")[0]
        if headers["authorization"] not in ("Bearer xoxb-1", "Bearer xapp-1"):
            return 200, {"ok": False, "error": "invalid_auth"}, {}
        if method == "chat.postMessage" and self.limited:
            self.limited -= 1
            return 429, {"ok": False, "error": "ratelimited"}, {"Retry-After": "0"}
        {"chat.postMessage": self.said, "reactions.add": self.reactions}.get(method, []).append(fields)
        replies = {
            "auth.test": {"team_id": "T1", "user_id": "UBOT"},
            "apps.connections.open": {"url": f"ws://127.0.0.1:{self.sockets.socket.getsockname()[1]}/link"},
            "users.info": {"user": {"profile": {"real_name": "Ira"}}},
            "users.conversations": {"channels": [{"id": "C2"}, {"id": "C1", "is_general": True}]},
            "conversations.info": {"channel": {"is_private": False}},
        }
        return 200, {"ok": True, **replies.get(method, {})}, {}


@pytest.fixture
def slack(request, serve, running, scope, models):
    workspace = Workspace()
    bot = SlackBot(scope.core, "xoxb-1", "xapp-1", serve(workspace) + "/", private=getattr(request, "param", False))
    with running(bot.run):
        yield workspace
    workspace.sockets.shutdown()


def said(day, text, **fields):
    return {"user": "U1", "ts": f"{1_741_000_000 + 86_400 * day}.000100", "text": text, **fields}


def test_from_a_channel_to_a_warning_through_redelivery_and_a_rate_limit(slack, memory):
    slack.limited = 1
    for _ in range(2):
        slack.event(**said(0, BILLING))
    assert len(memory.space("slack-T1").messages("slack C1 1741000000.000100")) == 1, "it is on disk once acknowledged"
    wait_until(lambda: slack.reactions)

    for _ in range(2):
        slack.event(**said(5, "What about moving billing to MongoDB?", thread_ts="1.0"))
    slack.command("/threads")
    wait_until(lambda: len(slack.said) == 3)

    _, warning, threads = slack.said
    assert ("MongoDB was ruled out on 3 March 2025" in warning["text"], warning["thread_ts"]) == (True, "1.0")
    assert "Billing: Postgres" in threads["text"]
    assert [reaction["timestamp"] for reaction in slack.reactions] == ["1741000000.000100"]


def test_an_edit_and_a_deletion_update_what_rests_on_the_message(slack, memory):
    space = memory.space("slack-T1")
    slack.event(**said(0, BILLING))

    slack.event(subtype="message_changed", message=said(0, BILLING.replace("Postgres", "MariaDB")))
    wait_until(lambda: [event.choice for event in space.events()] == ["MariaDB"])

    slack.event(subtype="message_deleted", deleted_ts="1741000000.000100")
    slack.event(**said(0, BILLING))
    space.catch_up()
    assert space.events() == []


def test_users_text_cannot_become_a_mention_or_markup(slack):
    slack.command("/decide", "Tell &lt;!channel&gt; *now*")
    wait_until(lambda: slack.said)

    assert "<" not in slack.said[0]["text"]
    assert (slack.said[0]["mrkdwn"], slack.said[0]["link_names"]) == (False, False)


@pytest.mark.parametrize(("slack", "spaces"), [(False, []), (True, ["slack-T1-G1"])], indirect=["slack"])
def test_a_private_channel_is_opt_in_and_has_its_own_space(slack, memory, spaces):
    slack.event(**said(0, "Salaries"), channel="G1", channel_type="group")

    assert memory.spaces() == spaces


def test_a_wrong_token_is_named(serve, scope):
    workspace = Workspace()
    with pytest.raises(Unavailable, match="invalid_auth"):
        SlackBot(scope.core, "xoxb-2", "xapp-1", serve(workspace) + "/", private=False).run(threading.Event())
    workspace.sockets.shutdown()


def test_forgetme_erases_the_one_who_asks(slack, memory):
    slack.event(**said(0, BILLING))
    wait_until(lambda: slack.reactions)

    slack.command("/forgetme", "confirm")
    wait_until(lambda: slack.said[-1]["text"].startswith("Erased"))

    assert memory.space("slack-T1").events() == []


def test_to_leave_the_workspace_is_to_leave_and_to_leave_a_public_channel_is_not(slack, memory):
    memory.space("slack-T1").prefer(version=0, on_leave="ask")
    slack.event(**said(0, BILLING))

    slack.event(type="member_left_channel", user="U1", channel="C9", channel_type="C")
    slack.send("events_api", {"event": {"type": "user_change", "user": {"id": "U1", "name": "ira", "deleted": True}}})
    wait_until(lambda: len(slack.said) == 2)

    assert (slack.said[1]["channel"], slack.said[1]["text"].endswith("/forget U1")) == ("C1", True)

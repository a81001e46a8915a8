"""The real library against a loopback Bot API: offsets confirm updates, and 429 carries `retry_after`."""

import json
import threading
import time

import pytest

from tests.support import BILLING, run, stored_text, wait_until
from whythread import Unavailable
from whythread.api.bots import telegram

TOKEN, CHAT, SPACE = "1:token", {"id": -1000000000042, "type": "supergroup"}, "telegram-42"
PROPOSAL = "What about moving billing to MongoDB?"
IRA, TOM = {"id": 7, "is_bot": False, "first_name": "Ira"}, {"id": 8, "is_bot": False, "first_name": "Tom"}


class BotApi:
    def __init__(self):
        self.updates, self.confirmed, self.said, self.reactions, self.limited = [], 0, [], [], 0
        self.admins = set()

    def add(self, text, id_=None, kind="message", day=0, sender=IRA, **fields):
        number = len(self.updates) + 1
        said = {
            "message_id": id_ or number,
            "date": 1_741_000_000 + 86_400 * day + (id_ or number),
            "chat": CHAT,
            "from": sender,
            "text": text,
            **fields,
        }
        self.updates.append({"update_id": number, kind: said})

    def __call__(self, path, fields, _):
        token, method = path.removeprefix("/bot").split("/")
        if token != TOKEN:
            return 401, {"ok": False, "error_code": 401, "description": "Unauthorized"}, {}
        if method == "sendMessage" and self.limited:
            self.limited -= 1
            return (
                429,
                {"ok": False, "error_code": 429, "description": "Too Many Requests", "parameters": {"retry_after": 1}},
                {},
            )
        return 200, {"ok": True, "result": self.result(method, fields)}, {}

    def result(self, method, fields):
        if method == "getMe":
            return {
                "id": 1,
                "is_bot": True,
                "first_name": "Why",
                "username": "why_bot",
                "can_read_all_group_messages": True,
            }
        if method == "getUpdates":
            self.confirmed = max(self.confirmed, int(fields.get("offset", 1)) - 1)
            time.sleep(0.02)
            return self.updates[self.confirmed : self.confirmed + 100]
        if method == "sendMessage":
            assert "parse_mode" not in fields and len(fields["text"]) <= 4096
            self.said.append(fields["text"])
            return {"message_id": 999, "date": 1, "chat": CHAT}
        if method == "getChatMember":
            is_admin = int(fields["user_id"]) in self.admins
            return {"user": TOM, **({"status": "creator", "is_anonymous": False} if is_admin else {"status": "member"})}
        if method == "setMessageReaction":
            self.reactions.append(int(fields["message_id"]))
        return True


@pytest.fixture
def group():
    return BotApi()


@pytest.fixture
def listen(group, serve, running, scope):
    """Start the bot, let it deal with every update, and stop it."""
    url = serve(group)

    def listen():
        with running(lambda stopping: telegram.run(scope.core, TOKEN, url, stopping)):
            wait_until(lambda: group.confirmed == len(group.updates))

    return listen


def test_from_group_chat_to_a_warning_once_a_day(group, listen):
    for text, day in [
        ("Morning!", 0),
        (BILLING, 0),
        (PROPOSAL, 5),
        ("Seriously, shall we move billing to MongoDB?", 5),
        (PROPOSAL, 6),
    ]:
        group.add(text, day=day)

    listen()

    greeting, *warnings = group.said
    assert "record of its decisions" in greeting
    assert group.reactions == [2]
    assert [text.partition(":")[0] for text in warnings] == ["> MongoDB was ruled out on 3 March 2025"] * 2


def test_a_restart_a_redelivery_and_a_rate_limit_lose_and_double_nothing(group, listen, memory):
    for text in (BILLING, "/decide Hosting goes to Hetzner, not Heroku", "/undo@why_bot", "/threads@another_bot"):
        group.add(text)
    group.limited = 1
    listen()
    said = list(group.said)

    group.confirmed = 0
    listen()

    assert (group.said, len(said), group.reactions) == (said, 3, [1])
    assert [event.choice for event in memory.space(SPACE).events()] == ["Postgres"]


def test_an_edit_updates_what_rests_on_the_message(group, listen, memory):
    group.add(BILLING)
    group.add(BILLING.replace("Postgres", "MariaDB"), id_=1, kind="edited_message")

    listen()

    assert [event.choice for event in memory.space(SPACE).events()] == ["MariaDB"]


def test_it_knows_the_imported_history_and_users_text_mentions_nobody(group, listen, memory, tmp_path):
    said = {"id": 1, "type": "message", "date_unixtime": "1741000001", "from": "Ira", "text": BILLING}
    (tmp_path / "result.json").write_text(json.dumps({"type": "private_supergroup", "id": 42, "messages": [said]}))
    run("import", tmp_path / "result.json")
    memory.space(SPACE).record("Ask @everyone to /start", topic="Pings")
    for text in (BILLING, "/why don't we use MongoDB?", "/threads"):
        group.add(text)

    listen()

    assert "Why: we need transactions" in group.said[1]
    assert "@\u2060everyone to /\u2060start" in group.said[2]
    assert len(memory.space(SPACE).events()[0].evidence) == 1


def test_a_wrong_token_is_named(group, serve, scope):
    with pytest.raises(Unavailable, match="refused the token"):
        telegram.run(scope.core, "2:wrong", serve(group), threading.Event())


def test_forgetme_asks_first_and_then_keeps_holding(group, listen, memory, home):
    group.add("My axolotl is ill.")
    group.add("Get well, from me and Ira's other friends", sender=TOM)
    group.add("/forgetme")
    listen()
    assert "messages: 1" in group.said[-1] and "axolotl" in stored_text(home)

    group.add("/forgetme confirm")
    group.add("The axolotl is better.")
    group.confirmed = 0
    listen()

    assert group.said[-1].startswith("Erased (messages: 1")
    assert "axolotl" not in stored_text(home)
    assert "[forgotten]'s other" in memory.space(SPACE).messages(f"{SPACE} 1")[0].text


def test_taking_anothers_name_does_not_erase_them(group, listen, memory):
    group.add(BILLING)
    group.add("/forgetme confirm", sender=TOM | {"first_name": "Ira"})

    listen()

    assert [event.author for event in memory.space(SPACE).events()] == ["Ira"]


@pytest.mark.parametrize(("wish", "is_kept"), [("keep", True), ("ask", True), ("forget", False)])
def test_a_member_who_leaves_is_dealt_with_as_the_space_prefers(group, listen, memory, wish, is_kept):
    memory.space(SPACE).prefer(version=0, on_leave=wish)
    group.add(BILLING)
    group.add(None, left_chat_member=IRA)

    listen()

    assert bool(memory.space(SPACE).events()) == is_kept
    assert ("/forget user7" in group.said[-1]) == (wish == "ask")


def test_only_an_admin_can_erase_another(group, listen, memory):
    group.add(BILLING)
    group.add("/forget user7 confirm", sender=TOM)
    listen()
    assert "Only an admin" in group.said[-1]

    group.admins.add(TOM["id"])
    group.add("/forget user7 confirm", sender=TOM)
    listen()

    assert memory.space(SPACE).events() == []


def test_a_silent_member_cannot_have_a_word_masked_by_taking_it_for_a_name(group, listen, memory):
    group.add(BILLING)
    group.add("/forgetme confirm", sender=TOM | {"first_name": "Postgres"})

    listen()

    assert memory.space(SPACE).events()[0].choice == "Postgres"


def test_what_a_member_only_recorded_goes_too_and_they_record_no_more(group, listen, memory):
    for text in ("/decide Hosting goes to Hetzner", "/forgetme confirm", "/decide Jobs run on RQ"):
        group.add(text)

    listen()

    assert memory.space(SPACE).events() == []

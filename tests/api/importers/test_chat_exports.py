import json
import zipfile

import pytest

from tests.support import BILLING, run, run_json
from whythread import InvalidInput


def told(messages):
    return [(message.speaker, message.text) for message in messages]


def test_claude_ai_puts_the_person_first_and_reads_either_field(load):
    at = "2025-01-01T10:00:00Z"
    reply = {
        "uuid": "2",
        "sender": "assistant",
        "created_at": at,
        "content": [{"type": "tool_use"}, {"type": "text", "text": "Hello"}],
    }

    result, messages = load(
        [{"uuid": "c", "chat_messages": [reply, {"uuid": "1", "sender": "human", "created_at": at, "text": "Hi"}, 7]}]
    )

    assert (told(messages), result.skipped) == ([("User", "Hi"), ("Claude", "Hello")], 1)


def test_claude_code_joins_a_reply_keeps_its_tool_calls_and_skips_what_nobody_said(load):
    def line(uuid, role, content, **flags):
        return json.dumps(
            {"type": role, "uuid": uuid, "sessionId": "s", "message": {"id": "r1", "content": content}, **flags}
        )

    lines = [
        line("0", "user", "Caveat", isMeta=True),
        line("1", "user", "<system-reminder>x</system-reminder>Fix it"),
        line("2", "assistant", [{"type": "text", "text": "One."}]),
        line(
            "3",
            "assistant",
            [
                {"type": "text", "text": "Two."},
                {"type": "tool_use", "id": "t", "name": "Bash", "input": {"command": "ls"}},
            ],
        ),
        line("4", "user", [{"type": "tool_result", "tool_use_id": "t", "is_error": True, "content": "denied"}]),
        line("5", "user", "A side task", isSidechain=True),
        '{"type": "user", "uu',
    ]

    result, messages = load("\n".join(lines + lines[1:3]))

    assert (told(messages), result.problems) == (
        [("User", "Fix it"), ("Claude", "One.\nTwo.")],
        ["export line 7: not valid JSON"],
    )
    assert messages[1].tool_calls[0].model_dump() == {"name": "Bash", "input": {"command": "ls"}, "error": "denied"}


def test_discord_leaves_out_system_entries_and_counts_an_id_once(load):
    said = {
        "id": "1",
        "type": "Default",
        "timestamp": "2025-01-01T10:00:00+02:00",
        "content": "Hi",
        "author": {"name": "ira"},
    }

    result, messages = load(
        {"guild": {}, "channel": {"id": "9"}, "messages": [said, said, said | {"id": "2", "type": "GuildMemberJoin"}]}
    )

    assert (result.messages, told(messages)) == (1, [("ira", "Hi")])


def telegram_chat(id_, *texts, first=1):
    said = [
        {"id": n, "type": "message", "date_unixtime": str(1_700_000_000 + n * n * 1000), "from": "Ira", "text": text}
        for n, text in enumerate(texts, first)
    ]
    return {"name": "Team", "type": "private_supergroup", "id": id_, "messages": said}


def test_telegram_ids_count_within_a_chat_and_a_gap_starts_a_conversation(load):
    one, other = (
        telegram_chat(1, ["See ", {"type": "link", "text": "this"}], "Two", "", "Much later"),
        telegram_chat(2, BILLING),
    )
    other["messages"][0]["forwarded_from"] = "Acme"

    result, messages = load({"about": "", "chats": {"list": [one, other]}})

    assert (result.messages, result.events, messages[0].text) == (4, 0, "See this")
    assert [message.conversation for message in messages] == [
        "telegram-1 1",
        "telegram-2 1",
        "telegram-1 1",
        "telegram-1 4",
    ]


def test_a_newer_export_that_starts_later_adds_only_what_is_new(load):
    load(telegram_chat(1, "One", "Two"))

    result, messages = load(telegram_chat(1, "Two", "Three", first=2))

    assert (result.accepted, {message.conversation for message in messages}) == (1, {"telegram-1 1"})


@pytest.fixture
def slack_export(tmp_path):
    def said(ts, text, **fields):
        return {"type": "message", "user": "U1", "ts": f"170000000{ts}.000100", "text": text, **fields}

    files = {
        "users.json": [{"id": "U1", "team_id": "T1", "profile": {"real_name": "Ira"}}],
        "channels.json": [{"id": "C1", "name": "general"}],
        "groups.json": [{"id": "G1", "name": "secret"}],
        "general/2023-11-14.json": [
            said(0, "<@U1> has joined", subtype="channel_join"),
            said(
                1,
                "<@U1> see <https://a.example|the docs> &amp; xoxb-1234567890-abcdef. Postgres or MongoDB for billing?",
            ),
            said(2, "Let's go with Postgres.", thread_ts="1700000001.000100"),
        ],
        "secret/2023-11-14.json": [said(3, "Salaries")],
    }
    with zipfile.ZipFile(tmp_path / "slack.zip", "w") as archive:
        for name, content in files.items():
            archive.writestr(f"export/{name}", json.dumps(content))
    return tmp_path / "slack.zip"


def test_slack_goes_to_its_workspaces_space_and_a_thread_is_read_with_its_opener(slack_export, memory):
    assert run_json("import", slack_export)["spaces"] == memory.spaces() == ["slack-T1"]

    space = memory.space("slack-T1")
    assert space.messages("slack C1 1700000001.000100")[0].text.startswith(
        "@Ira see the docs (https://a.example) & [secret]."
    )
    (event,) = space.events()
    assert [cited.conversation for cited in event.evidence] == [
        "slack C1 thread 1700000001.000100",
        "slack C1 1700000001.000100",
    ]


def test_a_private_channel_is_opt_in_and_never_shares_a_space(slack_export):
    assert run_json("import", "-", "--space", "work", "--private", input=slack_export.read_bytes())["spaces"] == [
        "work",
        "slack-T1-G1",
    ]


@pytest.mark.parametrize(
    "lines",
    [
        [
            '\ufeff13.03.25, 21:05 - Ira created group "A: B"',
            "13.03.25, 21:05 - Ira: One",
            "and two",
            "13.03.25, 21:06 - Tom: <Medien ausgeschlossen>",
        ],
        ["[3/13/25, 9:05:00\u202fPM] Ira: One", "and two", "\u200e[3/13/25, 9:06:00\u202fPM] Tom: \u200eimage omitted"],
        ["13/03/2025, 09:05 p. m. - Ira: One", "and two"],
        ["2025/03/13, 21:05 - Ira: One", "and two", "2025/03/13, 21:06 - Tom: This message was deleted"],
    ],
)
def test_whatsapps_layouts(load, lines):
    _, messages = load("\r\n".join(lines))

    assert [(m.speaker, m.text, m.time.isoformat()) for m in messages] == [
        ("Ira", "One\nand two", "2025-03-13T21:05:00+00:00")
    ]


def test_an_ambiguous_date_order_is_refused_with_the_flag_that_settles_it(load, tmp_path):
    with pytest.raises(InvalidInput, match=r"export line 1: in 03/04/25 .* pass --day-first or --month-first"):
        load("03/04/25, 10:00 - Ira: One")

    run("import", tmp_path / "export", "--day-first")
    assert [message.time.month for message in load("03/04/25, 10:00 - Ira: One", date_order="day")[1]] == [4]


@pytest.mark.parametrize(
    "content",
    [
        "WEBVTT\n\nNOTE hello\n\na/1\n00:04.963 --> 00:08.571\n<v Ira>Tea &amp;\ncake</v>\n\n"
        "00:01:00.000 --> 00:01:02.000\nat four.",
        "1\n00:00:04,963 --> 00:00:08,571\nIra: Tea &\n<i>cake</i>\n2\n00:01:00,000 --> 00:01:02,000\nat four.\n",
    ],
)
def test_captions_keep_their_speaker_from_cue_to_cue(load, content):
    _, messages = load(content, date="2025-01-01T10:00:00Z")

    assert [(m.speaker, m.text, f"{m.time:%H:%M:%S}") for m in messages] == [
        ("Ira", "Tea & cake", "10:00:04"),
        ("Ira", "at four.", "10:01:00"),
    ]


def test_an_interrupted_import_resumes(space, tmp_path):
    (tmp_path / "chat.txt").write_text(f"Ira: {BILLING}")

    def interrupt(*_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        space.import_(tmp_path / "chat.txt", progress=interrupt)
    resumed = space.import_(tmp_path / "chat.txt")

    assert (resumed.duplicates, resumed.events) == (1, 1)


def test_a_zip_that_unpacks_to_far_too_much_is_refused(space, tmp_path):
    with zipfile.ZipFile(tmp_path / "bomb.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("chat.txt", b" " * 40_000_000)

    with pytest.raises(InvalidInput, match="times its size"):
        space.import_(tmp_path / "bomb.zip")

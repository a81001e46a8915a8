import pytest

CHAT = """\
Ira Kovač: Which queue?
Assistant: Here is my view:
Option A: Celery
Note: see https://example.com
```
Name: not a speaker
```
Ира: Берём RQ.
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_lines_that_name_no_speaker_continue_the_message(load, encoding):
    _, messages = load(CHAT.replace("\n", "\r\n").encode(encoding))

    assert [(m.speaker, m.role) for m in messages] == [
        ("Ira Kovač", "user"),
        ("Assistant", "assistant"),
        ("Ира", "user"),
    ]
    assert messages[1].text.endswith("Name: not a speaker\n```")
    assert all(message.undated for message in messages)


def test_a_date_dates_an_undated_chat_even_afterwards(load):
    load(CHAT)

    _, messages = load(CHAT, date="2024-05-06")

    assert [(m.time.date().isoformat(), m.undated) for m in messages] == [("2024-05-06", False)] * 3


def test_date_lines_start_conversations_and_stamps_give_times(load):
    _, messages = load("# 2025-03-03\n[9:05] Ira: One\n\n2025-03-04\nTom: Two\n[2025-03-05 10:00] Ira: Three")

    assert [m.time.strftime("%d %H:%M") for m in messages] == ["03 09:05", "04 12:00", "05 10:00"]
    assert len({message.conversation for message in messages}) == 3


def test_a_transcript_that_has_grown_adds_only_what_is_new(load):
    load("Ira: ok\nTom: ok\n")

    result, _ = load("Ira: ok\nTom: ok\nIra: ok\n")

    assert (result.accepted, result.duplicates) == (1, 2)

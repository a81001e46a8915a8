"""From messages to threads, with the real detector."""

from datetime import UTC, datetime

import pytest

from tests.support import BILLING, chat, decisions

LEDGER = {
    "2025-01-10": "The ledger runs on Postgres, decided.",
    "2025-02-10": "Switching the ledger to MySQL.",
    "2025-03-10": "Moving the ledger to SQLite.",
}


def test_a_decision_has_its_fields_and_a_verbatim_quote(space):
    space.add(chat("2025-03-03", "Tom: Morning!", f"{BILLING} We'll revisit if writes pass 10k a second."))

    (event,) = space.events()
    assert (event.kind, event.choice, event.author) == ("decision", "Postgres", "Ira")
    assert event.statement == "Billing: Postgres, not MongoDB"
    assert "transactions" in event.rationale
    assert "10k" in event.revisit_if
    assert event.evidence[0].message == "m2"
    assert event.evidence[0].quote.startswith(BILLING)
    assert [(thread.title, thread.status) for thread in space.threads()] == [("Billing", "candidate")]


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 1, 0), (0, 2, 1), (1, 2, 0)])
def test_the_latest_decision_holds_in_whatever_order_the_chats_arrive(space, order):
    for place in order:
        space.add(chat(*list(LEDGER.items())[place]))

    told = [(event.choice, event.status) for event in space.events()]
    assert told == [("Postgres", "superseded"), ("MySQL", "superseded"), ("SQLite", "active")]
    assert {one.option for one in space.show("ledger").ruled_out} == {"Postgres", "MySQL"}
    recalled = space.recall("ledger postgres")
    assert "SQLite" in [event.choice for event in recalled.events[:2]]
    assert "holds: Ledger: SQLite" in recalled.context


@pytest.mark.parametrize(
    "lines",
    [
        ("For the kitchen we chose oak worktops.", "For the kitchen we're going with blue tiles."),
        ("We'll use Postgres for billing.", "We'll add Redis as a cache for billing."),
    ],
)
def test_sharing_a_topic_is_not_superseding(space, lines):
    for month, line in enumerate(lines, 1):
        space.add(chat(f"2025-0{month}-01", line))

    assert [event.status for event in space.events()] == ["active", "active"]


@pytest.mark.parametrize(
    ("chosen", "dropped"),
    [
        ("We'll use Redis.", "We won't use Redis after all."),
        ("We'll use Kafka for events.", "We're not using Kafka after all."),
    ],
)
def test_a_change_of_mind_is_a_rejection_that_supersedes(space, chosen, dropped):
    space.add(chat("2025-01-01", chosen))
    space.add(chat("2025-01-08", dropped))

    first, second = space.events()
    assert (first.kind, first.status) == ("decision", "superseded")
    assert (second.kind, second.supersedes) == ("rejection", [first.id])


def test_turning_a_name_down_in_another_topic_supersedes_nothing(space):
    space.add(chat("2025-01-01", "Billing uses Postgres, agreed."))
    space.add(chat("2025-02-01", "For analytics we chose ClickHouse instead of Postgres."))

    assert [event.status for event in space.events()] == ["active", "active"]


def test_yesterday_counts_from_the_message(space):
    space.add(chat("2023-05-24", "Yesterday we chose Kafka."))

    assert space.events()[0].happened_at == datetime(2023, 5, 23, 9, tzinfo=UTC)


def test_a_day_in_the_reason_does_not_date_the_decision(space):
    space.add(chat("2023-05-24", "RabbitMQ lost messages yesterday, so we're switching the queue to Kafka."))

    assert decisions(space)[0].happened_at.day == 24


def test_telling_a_decision_again_adds_evidence_and_no_event(space):
    wordings = [
        "We chose uv.",
        "We decided to use uv.",
        "We're going with uv.",
        "As agreed, we picked uv.",
        "Decision: we use uv.",
        "We settled on uv.",
    ]
    for day, wording in enumerate(wordings, 1):
        space.add(chat(f"2025-04-0{day}", wording))

    (event,) = space.events()
    assert [cited.quote for cited in event.evidence] == wordings


def test_an_older_telling_that_arrives_late_becomes_the_origin(space):
    space.add(chat("2025-06-01", BILLING))
    space.add(chat("2025-01-01", "We chose Postgres for billing."))

    (event,) = space.events()
    assert event.happened_at.month == 1
    assert [cited.conversation for cited in event.evidence] == ["2025-01-01", "2025-06-01"]
    assert [one.option for one in event.rejected] == ["MongoDB"]


@pytest.mark.parametrize(
    "lines",
    [
        ["assistant: Let's use Mongo.", "I'll think about it."],
        ["Look what their CTO wrote:\n> We decided to use Postgres instead of MongoDB, because we need transactions."],
        [f"---------- Forwarded message ---------\nFrom: Acme\n\n{BILLING}"],
        [f"This is in their repository:\n```\n{BILLING}\n```"],
        ["Their CTO told me that they decided to move everything to Oracle."],
    ],
)
def test_advice_and_other_peoples_words_are_not_our_decisions(space, lines):
    space.add(chat("2025-01-01", *lines))

    assert decisions(space) == []


def test_tool_output_is_never_a_decision(space):
    space.add([message | {"role": "tool"} for message in chat("2025-01-01", BILLING)])

    assert space.events() == []


def test_a_topic_that_comes_back_opens_its_thread_and_the_weather_does_not(space):
    space.add(chat("2025-01-05", "Lovely weather today.", "I'm going with the Yamaha piano."))
    assert [thread.status for thread in space.threads()] == ["candidate"]

    space.add(
        chat("2025-02-05", "What awful weather, rain all day.", "The Yamaha piano arrived, and the keys feel great.")
    )
    space.add(chat("2025-03-05", "The weather is warming up.", "How often should I clean the piano's keys?"))

    (thread,) = space.threads()
    assert (thread.status, thread.event_count) == ("open", 1)
    assert "piano" in thread.title.lower()


def test_recalled_context_that_comes_back_is_not_learnt_again(space):
    space.add(chat("2025-01-01", BILLING))
    context = space.recall("Why Postgres for billing?").context
    assert "Postgres" in context

    for day in range(1, 6):
        cut = context if day % 2 else context.rpartition("\n")[0]
        space.add(chat(f"2025-02-0{day}", f"{cut}\nWhat is the capital of Peru?", "assistant: Lima."))

    assert [len(event.evidence) for event in space.events()] == [1]
    assert [thread.status for thread in space.threads()] == ["candidate"]
    assert space.messages("2025-02-02")[0].text == "What is the capital of Peru?"


def test_an_undated_decision_is_marked_and_supersedes_nothing(space):
    space.add(chat("2025-01-10", LEDGER["2025-01-10"]))
    space.add([{"conversation": "c", "id": "1", "speaker": "Ira", "text": "Switching the ledger to MySQL."}])

    assert [(event.undated, event.status) for event in space.events()] == [(False, "active"), (True, "active")]


def test_a_failed_attempt_is_tied_to_its_outcome_and_ruled_out(space):
    space.add(chat("2025-01-01", "I tried raising max_connections on the database.", "It didn't help, memory blew up."))

    attempt, outcome = space.events()
    assert (attempt.kind, outcome.kind, outcome.outcome_of, outcome.failed) == (
        "attempt",
        "outcome",
        [attempt.id],
        True,
    )
    assert "max_connections" in space.show(attempt.thread).ruled_out[0].option


@pytest.mark.parametrize(
    ("text", "choice", "option"),
    [
        ("Для сайта выбрали Hugo вместо WordPress, потому что он быстрее.", "Hugo", "WordPress"),
        ("Do faktur wybraliśmy Fakturownię zamiast Excela, bo sama wysyła przypomnienia.", "Fakturownię", "Excela"),
        ("Для розсилки обрали Brevo замість Mailchimp, бо це дешевше.", "Brevo", "Mailchimp"),
    ],
)
def test_other_languages(space, text, choice, option):
    space.add(chat("2025-01-01", text))

    (event,) = space.events()
    assert (event.choice, [one.option for one in event.rejected]) == (choice, [option])


def test_a_decision_at_the_end_of_a_long_message_with_code_is_found(space):
    notes = " ".join(f"The report for week {week} had {week * 7} rows, and nothing odd in it." for week in range(120))
    space.add(chat("2025-01-01", f"{notes}\n```python\n{'x = 1' * 3000}\n```\n{BILLING}"))

    assert [event.choice for event in decisions(space)] == ["Postgres"]


def test_a_bare_assent_is_stated_by_what_it_agrees_to_and_quotes_the_talk(space):
    asked = "Tom: We need somewhere to host the staging servers. Shall we take Hetzner?"
    space.add(chat("2025-01-01", asked, "Maya: Heroku costs three times as much.", "ok, do it"))

    (event,) = decisions(space)
    assert "Hetzner" in event.statement and "do it" not in event.statement
    assert {cited.speaker for cited in event.evidence} == {"Ira", "Tom", "Maya"}

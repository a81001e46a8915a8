"""The parts of reading that need no model."""

from datetime import UTC, date, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from whythread.detectors import dates, prose, secrets, words
from whythread.detectors.calendar import Days, days_named
from whythread.detectors.measurements import series_in
from whythread.detectors.quantities import meets_threshold
from whythread.detectors.spans import Phrase, fields_of

WEDNESDAY = datetime(2023, 5, 24, 9, tzinfo=UTC)


@pytest.mark.parametrize(
    ("clause", "day"),
    [
        ("Yesterday we chose Kafka", "2023-05-23"),
        ("позавчера выбрали Kafka", "2023-05-22"),
        ("wczoraj wybraliśmy", "2023-05-23"),
        ("учора обрали", "2023-05-23"),
        ("we chose it three weeks ago", "2023-05-03"),
        ("2 miesiące temu", "2023-03-24"),
        ("ten days ago", "2023-05-14"),
        ("100 days ago", "2023-02-13"),
        ("восемь лет назад", "2015-05-24"),
        ("week ago", "2023-05-17"),
        ("years ago", "2023-05-24"),
        ("twenty days ago", "2023-05-24"),
        ("неделю назад", "2023-05-17"),
        ("last Wednesday", "2023-05-17"),
        ("в прошлую пятницу", "2023-05-19"),
        ("минулого місяця", "2023-04-24"),
        ("we go with yesterday's build", "2023-05-24"),
        ("pay on the last day of the month", "2023-05-24"),
        ("from tomorrow", "2023-05-24"),
    ],
)
def test_relative_dates(clause, day):
    assert dates.resolve(clause, WEDNESDAY).date() == date.fromisoformat(day)


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("on 3 May 2024", Days(2024, 5, 3)),
        ("October 13th, 2023", Days(2023, 10, 13)),
        ("что было в марте", Days(None, 3)),
        ("in 2022", Days(2022)),
        ("we may march on", None),
    ],
)
def test_calendar_days(text, days):
    assert days_named(text) == days


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("use ghp_" + "a1" * 18 + " for CI", "use [secret] for CI"),
        ("AKIA" + "A1" * 8, "[secret]"),
        ("postgres://app:s3cr@t@db.example/x", "postgres://app:[secret]@db.example/x"),
        ("Authorization: Bearer abcdef1234567890abcdef", "Authorization: Bearer [secret]"),
        ('{"api_key": "two words"}', '{"api_key": "[secret]"}'),
        ("DB_PASSWORD=swordfish next", "DB_PASSWORD=[secret] next"),
        ("secret token: abc123xyz789", "secret token: [secret]"),
        ("the secret password is hunter22", "the secret password is [secret]"),
        ("**Password:**  swordfish", "**Password:**  [secret]"),
        ('{"password": 12345678}', '{"password": [secret]}'),
        ("password: Password@123", "password: [secret]"),
        ("the password is Secret!2024", "the password is [secret]"),
        ("token token-8f3a9c2b1d", "token [secret]"),
        ("password: *Xy7!kq2p", "password: [secret]"),
        ("password: swordfish", "password: [secret]"),
        ("the password for the wifi is Tr0ub4dor.", "the password for the wifi is [secret]."),
        ("пароль от базы: qwerty123", "пароль от базы: [secret]"),
        ("-----BEGIN RSA PRIVATE KEY-----\nabc\n-----END RSA PRIVATE KEY----- ok", "[secret] ok"),
    ],
)
def test_secrets_are_masked_once_and_for_all(text, masked):
    assert secrets.mask(text) == masked == secrets.mask(masked)


@pytest.mark.parametrize(
    "text",
    [
        "the token is expired",
        "We chose the password manager Bitwarden",
        "max_tokens: 4096",
        "see https://a.example:80/x",
    ],
)
def test_talk_about_secrets_is_left_alone(text):
    assert secrets.mask(text) == text


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("migrations", "migrating"),
        ("доставка", "доставкой"),
        ("faktury", "fakturami"),
        ("кавою", "кава"),
        ("mongo", "mongodb"),
    ],
)
def test_forms_of_a_word_are_alike(one, other):
    assert words.alike(one, other)


def test_names_with_signs_and_unspaced_scripts_are_words():
    assert [word.text for word in words.content_words("Why C++ or C#? 数据库")] == ["c++", "c#", "数据", "据库"]


@settings(derandomize=True, max_examples=200, database=None)
@given(st.lists(st.sampled_from(["word", " ", ". ", "\n", "> ", "```", "x" * 500, "Ж!"]), max_size=40).map("".join))
def test_segments_are_short_ordered_and_lose_none_of_the_speakers_words(text):
    found = prose.segments(text)

    assert all(0 < end - start <= prose.SEGMENT_CHARS for start, end in found)
    kept, own = ("".join("".join(text[a:b].split()) for a, b in ranges) for ranges in (found, prose.own_words(text)))
    assert kept == own


def test_measurements_of_different_things_stay_apart():
    notes = ["Weight 82 kg, squat 60 kg", "Weight 81,5 kg, squat 65 kg", "The scale says 80 kg on 2025-03-01 at 7:30"]

    assert [series.text for series in series_in(notes)] == [
        "Weight: first 82 kg, last 80 kg, range 80 kg to 82 kg",
        "squat: first 60 kg, last 65 kg, range 60 kg to 65 kg",
    ]


@pytest.mark.parametrize(
    ("news", "condition", "met"),
    [
        ("the team has grown to 15", "past 12 people", True),
        ("we are nine now", "past 12 people", False),
        ("14,000 writes", "if writes pass 10k a second", True),
        ("uptime was 97.5%", "if uptime drops below 99%", True),
        ("the pool has closed", "if the pool closes", None),
    ],
)
def test_thresholds(news, condition, met):
    assert meets_threshold(news, condition) is met


@pytest.mark.parametrize(
    ("choice", "option", "is_kept"),
    [
        ("the oak table from Harlow", "a solid oak table", False),
        ("Photoshopie", "Photoshopa", False),
        ("annual billing", "monthly billing", True),
    ],
)
def test_the_choice_in_other_words_is_not_also_ruled_out(choice, option, is_kept):
    phrases = [Phrase("choice", 1, 0, len(choice), choice, 0.9), Phrase("option", 0, 0, len(option), option, 0.5)]

    assert bool(fields_of(phrases, rejection=0).rejected) == is_kept

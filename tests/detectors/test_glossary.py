import pytest

from training.glossary import read_glossary
from whythread.detectors.encoder import unit
from whythread.detectors.glossary import glosses
from whythread.detectors.topics import topic_of


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("move the jobs to rabbitmq, or Redis Streams?", ["rabbitmq", "Redis Streams"]),
        ("the queue is on Rabbit now", ["Rabbit"]),
        ("we are not getting a rabbit", []),
        ("Go on then", []),
        ("без перфоратора не обойтись", ["перфоратора"]),
        ("Snowflake's bill doubled", ["Snowflake's"]),
        ("zostajemy na Kubernetesie", ["Kubernetesie"]),
        ("use redis. Streams come later", ["redis"]),
        ("в субботу матч, потом идём в кино", []),
        ("które bierzemy?", []),
        ("шкода, убери это", []),
        ("", []),
    ],
)
def test_names_are_found_whole_and_everyday_words_are_left_alone(text, names):
    assert [text[gloss.name.start : gloss.name.end] for gloss in glosses(text)] == names


def test_a_name_lies_nearer_to_what_it_is_than_to_what_another_is(models):
    def nearness(name, description):
        one, other = (unit(topic_of(models.encoder.encode(text))) for text in (name, description))
        return one @ other

    tracking, pills = "a service that reports crashes", "pills for sleeping"

    assert nearness("Bugsnag", tracking) > nearness("zolpidem", tracking) + 0.2
    assert nearness("zolpidem", pills) > nearness("Bugsnag", pills) + 0.2


def test_every_line_of_the_glossary_has_its_three_parts():
    assert all(all(term.names) and term.gloss and term.field for term in read_glossary())

import pytest

from tests.support import chat


@pytest.fixture
def talks():
    """Ira decides one thing alone and one with Tom, and Tom another in which he names her."""
    return [
        *chat(
            "2025-01-10",
            "I've decided to take sertraline instead of fluoxetine, because of my insomnia.",
            "assistant: Sertraline can take a few weeks to work.",
            conversation="Chat with Ira",
        ),
        *chat(
            "2025-02-01",
            "Tom: Shall we use Postgres for billing instead of MongoDB?",
            "Agreed, Postgres, because it leaves me time for dialysis.",
            "Tom: Great, thanks Ira.",
        ),
        *chat(
            "2025-03-01",
            "Tom: We decided to host on Hetzner instead of Heroku, because Ira says it is cheaper.",
            "Maya: Иры сегодня нет, я передам Ире.",
            conversation="standup-ira",
        ),
    ]


@pytest.fixture
def told(space, talks):
    space.add(talks)
    space.dream(now="2030-01-01")
    return space

"""Makes large stores quickly: a thousand messages are really read, and then their rows are copied."""

import itertools

from cases import Json, own_cases, questions_of
from sqlalchemy import literal, select

from whythread import Memory
from whythread.storage.tables import IN_A_SPACE

SIZE = 1000
CASES = own_cases()
QUESTIONS = [question for case in CASES for question in questions_of(case)]


def messages(count: int, mark: str = "") -> list[Json]:
    """Our cases, again and again. Each round has its own conversations and texts, so that no cache helps."""
    rounds = ((n, case["name"], m) for n in itertools.count() for case in CASES for m in case["messages"])
    return [
        m
        | {"conversation": f"{mark}{n} {name} {m['conversation']}", "text": m["text"] + f" {mark}{n}" * bool(mark or n)}
        for n, name, m in itertools.islice(rounds, count)
    ]


def multiply_messages(memory: Memory, space: str, times: int) -> None:
    """The space's events stay as they are."""
    with memory._core.store.database.writing(space) as connection:
        for table, copy in itertools.product((IN_A_SPACE["messages"], IN_A_SPACE["passages"]), range(1, times)):
            changed = {"number": table.c.number + copy * SIZE}
            changed |= {"conversation": table.c.conversation + f" {copy}"} if "conversation" in table.c else {}
            first = select(*(changed.get(c.name, c) for c in table.c)).where(
                table.c.space == space, table.c.number <= SIZE
            )
            connection.execute(table.insert().from_select(table.c.keys(), first))
    with memory.space(space)._scope.writing() as transaction:
        transaction.update_space(last_message=times * SIZE)
        transaction.start_epoch()


def copy_space(memory: Memory, space: str, names: list[str], *, leaving_out: tuple[str, ...] = ()) -> None:
    for name in names:
        with memory._core.store.database.writing(name) as connection:
            for table in (table for table in IN_A_SPACE.values() if table.name not in leaving_out):
                rows = select(*(literal(name) if c.name == "space" else c for c in table.c)).where(
                    table.c.space == space
                )
                connection.execute(table.insert().from_select(table.c.keys(), rows))

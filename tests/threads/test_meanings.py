from whythread.threads.meanings import keys_in_use

OUTDATED = "0123456789abcdef0123"


def stored(space, keys):
    with space._scope.reading() as transaction:
        return set(transaction.vectors.meanings(list(keys)))


def test_a_dream_drops_its_own_spaces_vectors_that_other_weights_made(memory, space):
    space.record("Billing runs on Postgres", topic="Billing", choice="Postgres")
    space.recall("Why Postgres?")
    other = memory.space("other")
    other.record("Search runs on Solr", topic="Search")
    for one in (space, other):
        with one._scope.writing() as transaction:
            transaction.vectors.save_meanings({OUTDATED: (b"old", b"old")})
    current = keys_in_use(space._scope.ledger())

    space.dream()

    assert stored(space, [OUTDATED, *current]) == current != set()
    assert stored(other, [OUTDATED]) == {OUTDATED}

"""What only PostgreSQL has: vectors and words that it can search, and claims."""

from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    if op.get_bind().dialect.name != "postgresql":
        return
    # No earlier format was ever on PostgreSQL, so there are no vectors to convert.
    op.execute("ALTER TABLE passages ALTER vector TYPE halfvec(384) USING NULL")
    op.execute("ALTER TABLE passages ALTER vector SET STORAGE PLAIN")
    # The terms are stems already, in four languages at once, so they are taken as they are.
    op.execute(
        "ALTER TABLE passages ADD lexemes tsvector "
        "GENERATED ALWAYS AS (array_to_tsvector(array_remove(string_to_array(terms, ' '), ''))) STORED"
    )
    op.execute("CREATE INDEX passages_by_word ON passages USING gin (space, lexemes)")
    op.execute("CREATE INDEX messages_by_speaker ON messages (space, speaker)")
    op.execute(
        "CREATE TABLE claims (space text, work text, holder text NOT NULL, until timestamptz NOT NULL, "
        "PRIMARY KEY (space, work))"
    )

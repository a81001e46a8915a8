"""Keys and their visits; what forgetting leaves behind."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "keys",
        sa.Column("id", sa.String(), primary_key=True),
        sa.Column("name", sa.String(), nullable=False, unique=True),
        sa.Column("digest", sa.String(), nullable=False, unique=True),
        sa.Column("roles", sa.JSON(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("revoked_at", sa.DateTime(timezone=True)),
    )
    op.create_table(
        "visits",
        sa.Column("digest", sa.String(), primary_key=True),
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("until", sa.DateTime(timezone=True), nullable=False),
    )
    op.create_table(
        "tombstones",
        sa.Column("space", sa.String(), primary_key=True),
        sa.Column("person", sa.String(), primary_key=True),
        sa.Column("digest", sa.String(), primary_key=True),
    )
    op.create_table("sweeps", sa.Column("id", sa.String(), primary_key=True))
    op.add_column("changes", sa.Column("key", sa.String()))
    op.add_column("messages", sa.Column("sealed", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("spaces", sa.Column("salt", sa.String()))

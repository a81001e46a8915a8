"""Alembic's entry point. `storage.schema` hands it a connection inside a write transaction."""

from alembic import context

from whythread.storage.tables import metadata

context.configure(connection=context.config.attributes["connection"], target_metadata=metadata, render_as_batch=True)
context.run_migrations()

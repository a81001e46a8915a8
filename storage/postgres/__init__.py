"""Everything that is PostgreSQL's own. It is imported only where the `postgres` extra is in use."""

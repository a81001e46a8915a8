"""Tables, migrations, queries and the search index. No product rule lives here."""

"""The files that a space is written to: Markdown that people edit, ADRs, and a whole copy."""

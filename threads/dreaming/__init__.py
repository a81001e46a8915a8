"""The nightly pass: what it does on its own, what it suggests, and the review of that."""

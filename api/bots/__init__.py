"""Chat bots: one shared core, and a thin adapter for each platform."""

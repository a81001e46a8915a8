"""Forgetting: the only thing that destroys."""

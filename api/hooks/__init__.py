"""Hooks for Claude Code. What runs on every prompt imports nothing heavy."""

"""Trains the weights that ship in the package. See docs/detector.md."""

"""Reads other programs' files. To add a format, write one file with a `Format`, and list it in `formats`."""

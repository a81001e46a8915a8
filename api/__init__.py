"""The doors. Each is thin, and calls the same methods of `threads`."""

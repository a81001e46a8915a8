"""The web interface: Jinja pages that read without JavaScript."""

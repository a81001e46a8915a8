"""Reading language. A detector takes text and returns findings; it knows nothing of storage."""

"""How much a request may hold. Each is set well above real use; docs/http.md lists them."""

BODY_BYTES = 32 * 2**20
MESSAGES_PER_BATCH = 10_000
MESSAGE_CHARS = 1_000_000
FIELD_CHARS = 20_000
NAME_CHARS = 300
LIST_ITEMS = 200
NESTING = 32
UNPACKED_RATIO = 200
PAGE = 200
CONTEXT_CHARS = 15_000

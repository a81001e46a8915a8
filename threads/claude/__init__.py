"""When Claude is asked, what it may spend, and how its checked replies enter a space."""

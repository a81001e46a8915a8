"""Reading with Claude: the prompts, their replies, and the checks on those."""

"""A person's deals against the bots: played a move at a time, kept on disk, and imported when they end."""

"""A person's deals against the bots: played a move at a time, kept in the ledger, and imported when they end."""

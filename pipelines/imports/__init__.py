"""Files in, and out again: logs into the ledger or the lake, and score sheets to the club's books."""

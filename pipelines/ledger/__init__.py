"""The ledger: one SQLite file with all that people have put in, and what the lake shows of it."""

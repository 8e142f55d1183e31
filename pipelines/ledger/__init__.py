"""The ledger: one SQLite file with all that people have put in, and its snapshot in the lake."""

"""Logs as people keep them: reading, verifying and writing deal records."""

LOGS = "logs"  # the population of a user's own records

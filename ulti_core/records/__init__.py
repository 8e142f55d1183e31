"""Logs as people keep them: reading, verifying and writing deal records."""

"""Fit the club bot's model to its own play."""

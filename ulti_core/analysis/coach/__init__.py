"""Advice at any decision, and the review of a whole deal. Both see only what the deciding seat knows."""

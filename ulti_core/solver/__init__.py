"""Exact open-card search. The declarer plays for the most, and the defenders together for the least."""

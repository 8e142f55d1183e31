"""All SQL: the counts, the views over them, and the ways to ask."""

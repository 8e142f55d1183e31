"""Users' logs into the warehouse, each deal once, and out again."""

"""Moving and storing deals: the warehouse, the Dagster definitions and the command line."""

"""Batches of Parquet files, published whole, and the DuckDB views over them."""

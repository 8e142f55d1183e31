"""The data folder, and its batches of Parquet files: staged, sealed, published whole and read."""

"""The Streamlit dashboard. It reads through `pipelines.warehouse` alone."""

"""The Streamlit dashboard. It reads through `pipelines.statistics`."""

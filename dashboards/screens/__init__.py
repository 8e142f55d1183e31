"""The pages. In a folder called pages/, Streamlit would run a linked one without the entry script."""

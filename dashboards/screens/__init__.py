"""The pages. The folder is not called pages/, since Streamlit would then run a linked page without the entry script."""

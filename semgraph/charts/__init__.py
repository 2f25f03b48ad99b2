"""One figure a file, with no Streamlit: each works in a notebook as it does in a page."""

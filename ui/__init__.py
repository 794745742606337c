"""All that is shown. Only `app` needs Streamlit; the rest also works in a script or a notebook."""

"""All that needs Streamlit: the widgets, the visitor's session, sharing and the timed race."""

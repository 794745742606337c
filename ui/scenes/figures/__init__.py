"""Plain functions from results to Plotly figures and marks, shared by the pages."""

"""A scene or a run as a file: a web page, a CSV or a script."""

"""The controls for the one choice of data that all pages share."""

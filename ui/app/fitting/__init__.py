"""The data page: the visitor's own table, its fit, predictions and a held-out test."""

"""The gradient descent page: one run, seen from every side."""

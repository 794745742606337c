"""The page on huge data."""

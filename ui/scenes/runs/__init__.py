"""Runs side by side. The descent page is the race with one runner."""

"""How a run ended, why, and what would help."""

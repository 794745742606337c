"""The optimizers page: a fair race, and why each runner moves as it does."""

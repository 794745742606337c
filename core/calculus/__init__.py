"""The derivative lesson's mathematics: secants, tangents, and steps along them."""

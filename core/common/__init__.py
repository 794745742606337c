"""What every part of the engine uses: array types, translatable sentences and written numbers."""

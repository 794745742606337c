"""The same answers as the top of `core` gives, sooner or to more digits. Each part is tested against it."""

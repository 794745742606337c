"""The guided lesson: stops that are presets of the other pages, and the bar that leads through them."""

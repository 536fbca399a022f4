"""Text to `Move` and back, from a game's declarations alone."""

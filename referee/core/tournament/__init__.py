"""A tournament's pairings and standings, with no input or output."""

"""The time of each room, and the clocks that run on it."""

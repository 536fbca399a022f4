"""Each room's time, and the clocks that run on it."""

"""A match from its first move to its end, and the votes on the way."""

"""One match and its game, with no input or output."""

"""Everything between a line of chat and a saved answer: no sockets, and no game by name."""

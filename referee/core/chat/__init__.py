"""From a line of chat to a call on the engine."""

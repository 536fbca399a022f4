"""The terminal table: interactive at a keyboard, or reading a script from a pipe."""

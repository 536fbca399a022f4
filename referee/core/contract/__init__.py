"""What a plugin sees: the classes that it derives from, and the hooks that it implements."""

"""IRC, through the `irc` library. `session` puts the parts of a connection together."""

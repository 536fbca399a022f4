"""A match's life. `engine` joins the parts, and each folder uses only those before it here:
`speech`, `time`, `play`, `lobby`, `events`."""

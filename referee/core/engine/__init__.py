"""A match's life. Each folder uses only those before it: speech, time, play, lobby, events."""

"""SQLite, and all the SQL."""

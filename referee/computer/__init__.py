"""Computer players, and matches that they play among themselves."""

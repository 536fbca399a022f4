"""Computer against computer, and what that says of a game's balance."""

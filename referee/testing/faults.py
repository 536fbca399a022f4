"""What `check_game` raises."""


class GameFault(AssertionError):
    """A game has broken its contract. The message says how, and where to see it again."""

"""The errors whose messages are worded for a person."""


class Refusal(Exception):
    """A request that cannot be granted. The message is one line, for the person who asked."""


class DeclarationError(Exception):
    """A mistake in how a plugin declares its game, worded for its author."""

    def __init__(self, message: str, culprit: type | None = None) -> None:
        super().__init__(message)
        self.culprit = culprit
        """The class that has the mistake, where that is found after it was made."""


class Overrun(BaseException):
    """Raised in a call that has run past its time. No plugin's `except Exception` catches it."""


class StoreError(Exception):
    """A failure to open or write the store. The message names the cause."""

"""The ways in which a request fails."""


class Unavailable(Exception):
    """It may work later. The request may or may not have taken effect."""


class Throttled(Unavailable):
    """A rate limit: the request took no effect."""

    def __init__(self, seconds: float) -> None:
        super().__init__(f"rate limited for {seconds:.1f} s")
        self.seconds = seconds


class LoggedOut(Unavailable):
    """The access token is no longer good."""

    def __init__(self, *, device_survives: bool) -> None:
        super().__init__("the access token was revoked or has expired")
        self.device_survives = device_survives


class Refused(Exception):
    """The homeserver said no, and would again."""


class NeedsPassword(Refused):
    """The access token is not enough for this request."""

    def __init__(self, cause: str, session: str | None) -> None:
        super().__init__(cause)
        self.session = session

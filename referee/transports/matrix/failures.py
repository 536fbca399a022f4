"""The ways in which a request fails."""


class Unavailable(Exception):
    """A failure that may pass. The request may or may not have taken effect."""


class Throttled(Unavailable):
    """A rate limit: the request took no effect."""

    def __init__(self, seconds: float) -> None:
        super().__init__(f"rate limited for {seconds:.1f} s")
        self.seconds = seconds


class LoggedOut(Unavailable):
    """A failure because the access token is no longer good."""

    def __init__(self, *, device_survives: bool) -> None:
        super().__init__("the access token was revoked or has expired")
        self.device_survives = device_survives


class Refused(Exception):
    """A refusal that the homeserver would give again."""


class NeedsPassword(Refused):
    """A refusal because the access token is not enough for this request."""

    def __init__(self, cause: str, session: str | None) -> None:
        super().__init__(cause)
        self.session = session

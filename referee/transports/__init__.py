"""The transport API: every name that an outside transport needs."""

from referee.core.values.documents import plain
from referee.core.values.errors import Refusal
from referee.core.values.messages import Address, Incoming, Outgoing, Person
from referee.transports.base import (
    Link,
    NetworkError,
    NetworkNotes,
    NetworkSettings,
    Transport,
    hookimpl,
    secret_in,
)

__all__ = [
    "Address",
    "Incoming",
    "Link",
    "NetworkError",
    "NetworkNotes",
    "NetworkSettings",
    "Outgoing",
    "Person",
    "Refusal",
    "Transport",
    "hookimpl",
    "plain",
    "secret_in",
]

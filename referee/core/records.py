"""What every other module builds on: stored data, and the ways of saying no."""

import msgspec

Seat = int
"""A place at the table, counted from 0 in playing order."""


class Record(msgspec.Struct, forbid_unknown_fields=True):
    """Data that is stored. A field that it no longer knows is an error, never a silent loss."""


class DeclarationError(Exception):
    """A mistake in how a plugin declares its game, worded for its author."""


class Refusal(Exception):
    """A request that cannot be granted. The message is one line, for the person who asked."""

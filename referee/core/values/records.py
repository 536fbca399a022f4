"""Stored data, and seats."""

import msgspec

Seat = int
"""A place at the table, counted from 0 in playing order."""


class Record(msgspec.Struct, forbid_unknown_fields=True):
    """Data that is stored. A field that it no longer knows is an error, never a silent loss."""

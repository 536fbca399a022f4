"""A match's options as people type them: `field=1 clock=2m`."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

import msgspec

from referee.core.contract.validation import conform
from referee.core.match.rulebook import Rulebook
from referee.core.values.durations import Clock, read_clock
from referee.core.values.errors import Refusal
from referee.core.values.text import did_you_mean, key, listing, quoted

_QUOTES = "\"'\u201c\u201d\u2018\u2019"
_STOPS = ".,;! "
_OPTION_NAME = re.compile(r"(?:^|[\s,;]+)([\w-]+)\s*=\s*")


class Terms(NamedTuple):
    options: dict[str, Any]
    """All of the game's, with their defaults filled in."""
    clock: Clock


def read_terms(rulebook: Rulebook, text: str, usual_clock: Clock | None = None) -> Terms:
    before, *pairs = _OPTION_NAME.split(text)
    if key(before):
        raise Refusal(f"Options are written name=value, not {quoted(before)}.")
    names = [field.encode_name for field in msgspec.structs.fields(rulebook.info.options)]
    known = {key(name): name for name in [*names, "clock"]}
    given: dict[str, str] = {}
    for name, value in zip(pairs[::2], pairs[1::2], strict=True):
        if key(name) not in known:
            hint = did_you_mean(name, known.values()) or f" It has {listing(known.values())}."
            raise Refusal(f"{rulebook.info.title} has no option {quoted(name)}.{hint}")
        if known[key(name)] in given:
            raise Refusal(f"The option {known[key(name)]} is given twice.")
        given[known[key(name)]] = value.strip().rstrip(_STOPS).strip(_QUOTES)
    clock = given.pop("clock", None)
    options, faults = conform(given, rulebook.info.options, rulebook.cards.keys)
    if faults:
        raise Refusal(" ".join(f"Option {fault.place()}: {fault.message}" for fault in faults))
    chosen_clock = usual_clock if clock is None else read_clock(clock)
    return Terms(msgspec.to_builtins(options), chosen_clock or Clock())


def spell_options(options: Mapping[str, object]) -> str:
    """As `read_terms` would read them back."""
    return " ".join(f"{name}={_spell(value)}" for name, value in options.items())


def _spell(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, list | tuple):
        value = ", ".join(map(_spell, value))
    return "..." if value in (None, "") else str(value)

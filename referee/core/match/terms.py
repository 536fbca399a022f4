"""The terms of a match, and how people type them: `field=1 clock=2m best-of=3`."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from referee.core.contract.cards import Cards
from referee.core.contract.game import GameInfo
from referee.core.contract.validation import conform
from referee.core.match.rulebook import Rulebook
from referee.core.values.durations import TimeControl, read_clock, spell_clock
from referee.core.values.errors import Refusal
from referee.core.values.records import Record
from referee.core.values.text import did_you_mean, key, listing, quoted

_QUOTES = "\"'\u201c\u201d\u2018\u2019"
_STOPS = ".,;! "
_OPTION_NAME = re.compile(r"(?:^|[\s,;]+)([\w-]+)\s*=\s*")
_LINE_UP = re.compile(r"(?<![^\s,;])\d{1,2}(?:vs?\d{1,2})+(?![^\s,;.])", re.IGNORECASE)
_BEST_OF = re.compile(r"(?<![^\s,;])(?:best[ -]of |bo)(\d+)\b", re.IGNORECASE)

LONGEST_SERIES = 9
TEAM_NAMES = ("red", "blue", "green", "gold", "white", "black", "pink", "grey")
CONDITIONS = {
    "best-of": ("1", "a series"),
    "first": ("creator", "or random"),
    "players": ("...", "a seat limit"),
    "manual": ("off", "allows !adjust"),
    "pictures": ("off", "shows each turn"),
    "set": ("...", "adds a player's cards"),
    "ban": ("...", "takes cards out"),
}
"""The default and the meaning of each condition. A game's own option of that name goes first."""


class Conditions(Record, frozen=True, omit_defaults=True):  # type: ignore[misc]
    """What `!new` can ask for in any game, besides a clock."""

    best_of: int = 1
    is_first_random: bool = False
    players: int = 0
    """The most that may sit down; 0 leaves that to the game."""
    teams: tuple[int, ...] = ()
    """The sizes of the teams, if they are fixed."""
    tie_breaks: int = 0
    """How many more games a level series gets."""
    is_manual: bool = False
    """Whether players may make adjustments even though no card needs them."""
    sets: tuple[str, ...] = ()
    """The players' sets that are added to the pool."""
    bans: tuple[str, ...] = ()
    """The cards that are taken out of it."""
    pictures: bool | None = None
    """Whether each turn comes with a picture; `None` leaves that to the room and the game."""


class Terms(Record, frozen=True, omit_defaults=True):  # type: ignore[misc]
    """All that is agreed as a match opens, and that every game of a series then has."""

    options: dict[str, Any]
    """All the game's options, with their defaults filled in."""
    time: TimeControl
    conditions: Conditions = Conditions()
    cards: str = ""
    """The digest of the card set."""
    has_custom_cards: bool = False
    """Whether its cards make it unrated, as a player's own set does."""


class Pool(NamedTuple):
    """A match's cards, with its sets and its bans spelt properly."""

    cards: Cards
    sets: tuple[str, ...] = ()
    bans: tuple[str, ...] = ()


PoolFinder = Callable[[Rulebook, Sequence[str], Sequence[str]], Pool]
"""Gives the pool for some sets and bans as they were typed, or raises `Refusal`."""


def own_pool(rulebook: Rulebook, sets: Sequence[str], bans: Sequence[str]) -> Pool:
    """Return a game's usual pool, which is all that there is away from chat."""
    if sets or bans:
        raise Refusal("The options set and ban work only in chat.")
    return Pool(rulebook.cards)


def read_terms(
    rulebook: Rulebook,
    text: str,
    usual_clock: TimeControl | None = None,
    find_pool: PoolFinder = own_pool,
) -> Terms:
    return read_terms_and_more(rulebook, text, usual_clock, find_pool, ())[0]


def read_terms_and_more(
    rulebook: Rulebook,
    text: str,
    usual_clock: TimeControl | None,
    find_pool: PoolFinder,
    others: Iterable[str],
) -> tuple[Terms, Mapping[str, str]]:
    """Parse match terms; also return the raw values of non-game settings, such as `others`."""
    text = _BEST_OF.sub(r"best-of=\1", text)
    line_ups = [found for found in _LINE_UP.finditer(text) if "=" not in text[: found.start()][-2:]]
    if line_ups:
        text = text[: line_ups[0].start()] + text[line_ups[0].end() :]
    own = [field.encode_name for field in msgspec.structs.fields(rulebook.info.options)]
    given = _pairs(rulebook, text, {key(n): n for n in [*CONDITIONS, *others, *own, "clock"]})
    clock = given.pop("clock", None)
    ours = {name: given.pop(name) for name in list(given) if name not in own}
    time = (usual_clock if clock is None else read_clock(clock)) or TimeControl()
    conditions = _conditions(rulebook.info, ours, line_ups[0][0] if line_ups else "")
    return with_todays_cards(rulebook, Terms(given, time, conditions), find_pool), ours


def with_todays_cards(rulebook: Rulebook, terms: Terms, find_pool: PoolFinder) -> Terms:
    """Return the terms with the cards and sets as they are now, or refuse if one has gone."""
    cards, sets, bans = find_pool(rulebook, terms.conditions.sets, terms.conditions.bans)
    options = _checked(rulebook, terms.options, cards)
    conditions = replace(terms.conditions, sets=sets, bans=bans)
    return Terms(options, terms.time, conditions, cards.digest, has_custom_cards=bool(sets))


def _checked(rulebook: Rulebook, given: dict[str, Any], cards: Cards) -> dict[str, Any]:
    given = {name: value for name, value in given.items() if value is not None}
    options, faults = conform(given, rulebook.info.options, cards.keys)
    if faults:
        raise Refusal(" ".join(f"Option {fault.place()}: {fault.message}" for fault in faults))
    return dict(msgspec.to_builtins(options))


def _pairs(rulebook: Rulebook, text: str, known: Mapping[str, str]) -> dict[str, str]:
    before, *pairs = _OPTION_NAME.split(text)
    if key(before):
        raise Refusal(f"Options are written name=value, not {quoted(before)}.")
    given: dict[str, str] = {}
    for name, value in zip(pairs[::2], pairs[1::2], strict=True):
        if key(name) not in known:
            hint = did_you_mean(name, known.values()) or f" It has {listing(known.values())}."
            raise Refusal(f"{rulebook.info.title} has no option {quoted(name)}.{hint}")
        if known[key(name)] in given:
            raise Refusal(f"The option {known[key(name)]} is given twice.")
        given[known[key(name)]] = value.strip().rstrip(_STOPS).strip(_QUOTES)
    return given


def _conditions(info: GameInfo, given: Mapping[str, str], line_up: str) -> Conditions:
    best_of = whole_number("best-of", given.get("best-of", "1"), 1, LONGEST_SERIES)
    if best_of % 2 == 0:
        raise Refusal(
            f"best-of should be odd, so that someone wins: {best_of - 1} or {best_of + 1}."
        )
    first = key(given.get("first", "creator"))
    if first not in ("creator", "random"):
        raise Refusal(f"first should be creator or random, not {quoted(given['first'])}.")
    players = whole_number("players", given["players"], *info.seats) if "players" in given else 0
    teams = tuple(map(int, re.findall(r"\d+", line_up)))
    if teams:
        _check_line_up(info, line_up, teams, players)
    players, teams = sum(teams) or players, teams if max(teams, default=1) > 1 else ()
    can_be_two = len(teams) == 2 if teams else info.teams or info.seats[0] <= 2 <= info.seats[1]
    if best_of > 1 and not can_be_two:
        raise Refusal("A series is between two players or two teams.")
    is_manual = bool(_switch(given, "manual"))
    if is_manual and not info.adjustments:
        raise Refusal(f"{info.title} has no adjustments.")
    sets, bans = (_names_in(given, name) for name in ("set", "ban"))
    is_random, pictures = first == "random", _switch(given, "pictures")
    return Conditions(best_of, is_random, players, teams, 0, is_manual, sets, bans, pictures)


def _names_in(given: Mapping[str, str], option: str) -> tuple[str, ...]:
    names = tuple(
        name.strip(_QUOTES + " ") for name in given.get(option, "").split(",") if key(name)
    )
    if option in given and not names:
        raise Refusal(f"Give {option} a name, or several with commas between them.")
    return names


def _switch(given: Mapping[str, str], option: str) -> bool | None:
    if option not in given:
        return None
    is_on, faults = conform(given[option], bool, {})
    if faults:
        raise Refusal(f"{option} should be on or off, not {quoted(given[option])}.")
    return bool(is_on)


def _check_line_up(info: GameInfo, line_up: str, teams: tuple[int, ...], players: int) -> None:
    least, most = info.seats
    if 0 in teams or len(teams) > len(TEAM_NAMES):
        raise Refusal(f"A line-up has up to {len(TEAM_NAMES)} teams of one or more, as in 2v2.")
    if max(teams) > 1 and not info.teams:
        raise Refusal(f"{info.title} has no teams.")
    if not least <= sum(teams) <= most:
        raise Refusal(
            f"{line_up} needs {sum(teams)} seats, and {info.title} has {_range(least, most)}."
        )
    if players not in (0, sum(teams)):
        raise Refusal(f"{line_up} is {sum(teams)} players, not {players}.")


def whole_number(name: str, text: str, least: int, most: int) -> int:
    if not (text.isdecimal() and len(text) < 7 and least <= int(text) <= most):
        raise Refusal(f"{name} should be {_range(least, most)}, not {quoted(text)}.")
    return int(text)


def _range(least: int, most: int) -> str:
    return f"{least} to {most}" if least < most else str(least)


def spell_terms(rulebook: Rulebook, terms: Terms, usual_clock: TimeControl) -> str:
    """Return the terms that differ from the defaults as text, such as `2v2 best-of=3`."""
    usual, conditions = msgspec.to_builtins(rulebook.info.options()), terms.conditions
    unusual = {name: value for name, value in terms.options.items() if value != usual[name]}
    for name, value, is_unusual in [
        ("clock", spell_clock(terms.time), terms.time != usual_clock),
        ("best-of", conditions.best_of, conditions.best_of > 1),
        ("first", "random", conditions.is_first_random),
        ("players", conditions.players, conditions.players and not conditions.teams),
        ("manual", True, conditions.is_manual),
        ("pictures", conditions.pictures, conditions.pictures is not None),
        ("set", conditions.sets, conditions.sets),
        ("ban", conditions.bans, conditions.bans),
    ]:
        if is_unusual:
            unusual[name] = value
    return f"{'v'.join(map(str, conditions.teams))} {spell_options(unusual)}".strip()


def spell_options(options: Mapping[str, object]) -> str:
    """Return options as space-separated `name=value` pairs, which `read_terms` can parse."""
    return " ".join(f"{name}={_spell(value)}" for name, value in options.items())


def _spell(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, list | tuple):
        value = ", ".join(map(_spell, value))
    return "..." if value in (None, "") else str(value)

"""Commands for running a tournament, and for playing in one."""

import re
from collections.abc import Callable
from dataclasses import replace as with_changes
from typing import get_args

import msgspec
from msgspec.structs import replace

from referee.core.chat.call import ChatCall
from referee.core.chat.commands.lobby import (
    check_seats_two,
    game_and_options,
    read_level,
)
from referee.core.chat.commands.registry import Commands, reply_at_length
from referee.core.contract.cards import Cards
from referee.core.contract.game import Table, Turn
from referee.core.match.rulebook import Rulebook
from referee.core.match.terms import Terms, read_terms_and_more, spell_terms, whole_number
from referee.core.storage.tournaments import Tournaments
from referee.core.tournament import bulletins
from referee.core.tournament.bracket import MOST_ENTRANTS, Format, Tournament
from referee.core.values.documents import Block, Code, Line, Span, Strong
from referee.core.values.durations import read_duration
from referee.core.values.errors import Refusal
from referee.core.values.text import did_you_mean, key, listing, plural, quoted, safe_name

commands = Commands()

_SHORTEST_WAIT = 300
_TIE_BREAKS = 2
_OPTIONS = ("format", "rounds", "wait")
_BARE_FORMAT = re.compile(r"(?<![^\s,;])(?<!= )(knockout|swiss|round[ -]robin)\b", re.IGNORECASE)
_NONE = "There is no tournament here. To open one: !tournament new GAME"


@commands.add("tournament [new GAME|join|leave|bot|start|cancel|drop PLAYER]", "tourney")
def tournament(call: ChatCall) -> None:
    """Shows the tournament, or takes a step in it. new takes format=knockout, round-robin or swiss,
    rounds=N for a Swiss, wait=5m for the time to be !ready, and any option of a match."""
    step, _, rest = call.text.partition(" ")
    if key(step) not in _STEPS:
        hint = did_you_mean(step, _STEPS) or f" It takes {listing(filter(None, _STEPS), 'or')}."
        raise Refusal(f"!tournament has no {quoted(step)}.{hint}")
    _STEPS[key(step)](with_changes(call, text=rest.strip()))


@commands.add("ready")
def ready(call: ChatCall) -> None:
    """Says that you are ready for your tournament pairing, which starts when both are."""
    found = _open(call)
    for live in call.invitations(found.room):
        if live.match.series.tournament:
            call.engine.seats.enter(live, call.person)
            return
    seed = _own_entry(call, found)
    if any(seed in pairing.entrants for pairing in found.undecided()):
        raise Refusal("I have you as ready already. !mine shows your match.")
    raise Refusal("You have no pairing just now. I will tell you when you are up.")


def _new(call: ChatCall) -> None:
    engine, (rulebook, options) = call.engine, game_and_options(call, "!tournament new")
    if call.here.private:
        raise Refusal("Open a tournament in a room, where others can join it.")
    if (other := engine.organiser.latest_in(call.here)) and other.is_open:
        raise Refusal(f"A room has one tournament at a time, and tournament {other.id} is open.")
    options = _BARE_FORMAT.sub(r"format=\g<0>", options)
    terms, others = read_terms_and_more(
        rulebook, options, engine.settings.clock, engine.matches.sets.pool_for, _OPTIONS
    )
    check_seats_two(rulebook, terms.conditions, "A tournament")
    _check_can_be_set_up(rulebook, terms, rulebook.pinned(terms.cards, engine.store.cards))
    format = _format(others.get("format", "knockout"))
    if "rounds" in others and format != "swiss":
        raise Refusal("Only a Swiss has its rounds chosen: add format=swiss.")
    wait = max(_SHORTEST_WAIT, terms.time.seconds or 0)
    opened = Tournament(
        Tournaments(engine.store).new_id(call.here),
        rulebook.info.name,
        format,
        call.here,
        replace(call.person, name=safe_name(call.name) or "player"),
        terms.options,
        (terms.time.seconds, terms.time.increment),
        replace(terms.conditions, tie_breaks=_TIE_BREAKS if format == "knockout" else 0),
        read_duration("wait", others["wait"]) if "wait" in others else wait,
        engine.time.wall(),
        call.incoming.thread,
        cards=terms.cards,
        has_custom_cards=terms.has_custom_cards,
    )
    if "rounds" in others:
        opened.planned_rounds = whole_number("rounds", others["rounds"], 1, MOST_ENTRANTS - 1)
    Tournaments(engine.store).save(opened)
    unusual = spell_terms(rulebook, terms, engine.settings.clock)
    news = f"{opened.organiser.name} opens {engine.organiser.title(opened)}"
    news += f", with {unusual}. " if unusual else ". "
    how: list[Span] = ["To play, type ", Code("!tournament join")]
    how += [f" ({opened.organiser.name} too). ", Code("!tournament start"), " begins."]
    engine.organiser.tell(opened, Line([news, *how]))


def _check_can_be_set_up(rulebook: Rulebook, terms: Terms, cards: Cards) -> None:
    """Set up a trial two-player match, so the game refuses bad tournament options straight away."""
    options, names = msgspec.convert(terms.options, rulebook.info.options), ("one", "two")
    rulebook.game(Table(names, names, options, cards)).setup(Turn(0))


def _format(text: str) -> Format:
    formats: tuple[Format, ...] = get_args(Format)
    for format in formats:
        if key(format) == key(text):
            return format
    raise Refusal(f"format should be {listing(formats, 'or')}, not {quoted(text)}.")


def latest(call: ChatCall) -> Tournament:
    """Return the room's latest tournament or, in private, the one that the caller is in or runs."""
    found = call.engine.organiser.latest_in(call.here)
    others = call.engine.organiser.tournaments.open() if call.here.private else []
    for each in others:
        if each.entrant_for(call.person) is not None or each.organiser.key == call.person.key:
            found = each
    if found is None:
        raise Refusal(_NONE)
    return found


def _open(call: ChatCall) -> Tournament:
    if not (found := latest(call)).is_open:
        raise Refusal(f"Tournament {found.id} has ended. To open another: !tournament new GAME")
    return found


def _organised(call: ChatCall) -> Tournament:
    """Return the open tournament, if the caller may run it.

    Anyone may, before it has begun, while its organiser is out of the room.
    """
    found = _open(call)
    is_away = found.stage == "entering" and not call.engine.presence.is_at(
        found.room, found.organiser
    )
    if call.person.key != found.organiser.key and not (call.incoming.operator or is_away):
        raise Refusal(f"Only {found.organiser.name}, who opened the tournament, can do that.")
    return found


def _own_entry(call: ChatCall, found: Tournament) -> int:
    if (seed := found.entrant_for(call.person)) is None:
        raise Refusal(f"You are not in tournament {found.id}.")
    return seed


def _leave(call: ChatCall) -> None:
    found = _open(call)
    call.engine.organiser.drop(found, _own_entry(call, found), is_barred=False, counts=True)


def _drop(call: ChatCall) -> None:
    found = _organised(call)
    if not call.text:
        raise Refusal("Name the player: !tournament drop PLAYER")
    names = call.engine.presence.names_of([each.player for each in found.entrants], found.room)
    seed = names.one(call.text, f"tournament {found.id}", must_be_exact=True)
    call.engine.organiser.drop(
        found, seed, is_barred=True, counts=False
    )  # No organiser awards wins.


def _show(call: ChatCall) -> None:
    found = latest(call)
    title, number = call.engine.organiser.title(found), len(found.rounds)
    if found.stage == "entering":
        count = plural(len(found.still_in()), "player")
        names = listing(map(found.name, found.still_in()))
        state = f"{count} so far{f' ({names})' if names else ''}. To enter: !tournament join"
    elif found.stage == "finished":
        state = bulletins.verdict(found)
    else:
        state = bulletins.round_name(found, number) if found.is_open else "cancelled"
    parts: list[Block] = []
    if found.format == "knockout":
        parts = [bulletins.round_list(found, each) for each in range(number, 0, -1)]
    elif number:
        parts = [bulletins.round_list(found, number)] if found.is_open else []
        parts.append(bulletins.standings_block(found))
    reply_at_length(call, [Line([Strong(title), f": {state}"]), *parts])


_STEPS: dict[str, Callable[[ChatCall], None]] = {
    "": _show,
    **dict.fromkeys(["standings", "status", "bracket"], _show),
    "new": _new,
    "join": lambda call: call.engine.organiser.enter(_open(call), call.person),
    "bot": lambda call: call.engine.organiser.enter_computer(
        _organised(call), read_level(call.text)
    ),
    "leave": _leave,
    "start": lambda call: call.engine.organiser.start(_organised(call)),
    "cancel": lambda call: call.engine.organiser.cancel(_organised(call)),
    "drop": _drop,
}

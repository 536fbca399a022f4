"""Commands for running a tournament, and for playing in one."""

from collections.abc import Callable, Sequence
from dataclasses import replace as with_changes

from referee.core.chat.call import ChatCall
from referee.core.chat.commands.lobby import read_level
from referee.core.chat.commands.new_tournament import open_tournament, when
from referee.core.chat.commands.registry import Commands, reply_at_length
from referee.core.chat.event_choice import NO_TOURNAMENT, EventChoice
from referee.core.engine.events.calendar import schedule
from referee.core.match.live import LiveMatch
from referee.core.tournament import bulletins
from referee.core.tournament.bracket import Tournament
from referee.core.values.documents import Block, Bullets, Line, Strong
from referee.core.values.errors import Refusal
from referee.core.values.person_names import PersonNames
from referee.core.values.text import did_you_mean, key, listing, plural, quoted, safe_name
from referee.core.values.times import read_moment

commands = Commands()

_TAKE_WORDS = ("new", "bot", "start", "add", "drop")


@commands.add(
    "tournament [N] [new GAME|join|leave|bot|start [TIME]|cancel|add PLAYER|drop PLAYER]", "tourney"
)
def tournament(call: ChatCall) -> None:
    """Shows a tournament, or takes a step in it. new takes format=knockout, round-robin or swiss,
    name=, start=20:00, season=, rounds=N for a Swiss, wait=5m for the time to be !ready, and any
    option of a match."""
    choice, words = EventChoice(call), call.text.split()
    if "new" not in map(key, words[:1]):
        words = call.text.replace("start=", "start ").split()
    if not words or key(words[0]) not in _STEPS:
        choice, words = choice.named_first(words)
    step, *rest = words or [""]
    if key(step) not in _STEPS:
        names = [each.given_name for each in choice.in_view() if key(step) in key(each.given_name)]
        hint = did_you_mean(step, _STEPS) or f" It takes {listing(filter(None, _STEPS), 'or')}."
        hint = f" Did you mean {names[-1]}?" if names and key(step) else hint
        raise Refusal(f"!tournament has no {quoted(step)}.{hint}")
    if key(step) not in ("new", "add", "drop") and choice.id is None:
        # The number in `start 5 jan 20:00` is no tournament's.
        named, left = choice.named_first(rest)
        if not (key(step) == "start" and left and rest[0].isdecimal()):
            choice, rest = named, left
    if rest and key(step) not in _TAKE_WORDS:
        what = quoted(" ".join(rest))
        raise Refusal(f"I did nothing, as {what} is no tournament here. !tournaments lists them.")
    _STEPS[key(step)](choice._replace(call=with_changes(call, text=" ".join(rest))))


@commands.add("tournaments", "events")
def tournaments(call: ChatCall) -> None:
    """Lists the tournaments here, open ones first, and then the past ones."""
    _list(call, EventChoice(call).in_view())


def _list(call: ChatCall, events: Sequence[Tournament]) -> None:
    title = call.engine.organiser.title
    newest_first = sorted(events, key=lambda each: (not each.is_open, -each.id))
    lines = [
        Bullets([Line([Strong(title(each)), f": {_state(call, each)}"])]) for each in newest_first
    ]
    reply_at_length(call, lines or [NO_TOURNAMENT])


@commands.add("ready [TOURNAMENT]")
def ready(call: ChatCall) -> None:
    """Says that you are ready for your tournament pairing, which starts when both are."""
    _ready(EventChoice(call).named_first(call.text.split())[0])


def _ready(choice: EventChoice) -> None:
    call = choice.call

    def pairing_in(event: Tournament) -> LiveMatch | None:
        lobbies = call.invitations(event.room)
        return next((live for live in lobbies if live.match.series.tournament == event.id), None)

    own = [each for each in choice.in_view() if each.is_open and _is_in(call, each)]
    waiting = [each.id for each in own if pairing_in(each)]
    found = choice.open("ready", lambda each: each.id in (waiting or [e.id for e in own[-1:]]))
    if live := pairing_in(found):
        call.engine.seats.enter(live, call.person)
        return
    seed = _own_entry(call, found)
    if any(seed in pairing.entrants for pairing in found.undecided()):
        raise Refusal("I have you as ready already. !mine shows your match.")
    raise Refusal("You have no pairing just now. I will tell you when you are up.")


def _may_run(call: ChatCall, event: Tournament) -> bool:
    """Return whether the caller may run a tournament. While its organiser is out of the room,
    anyone may before it has begun, unless it has a time to start."""
    is_away = not call.engine.presence.is_at(event.room, event.organiser)
    is_adrift = event.stage == "entering" and not event.starts_at and is_away
    return call.person.key == event.organiser.key or call.incoming.operator or is_adrift


def _organised(choice: EventChoice, step: str, fits: Callable[[Tournament], object]) -> Tournament:
    found = choice.open(step, lambda each: _may_run(choice.call, each) and fits(each))
    if not _may_run(choice.call, found):
        raise Refusal(f"Only {found.organiser.name}, who opened the tournament, can do that.")
    return found


def _is_in(call: ChatCall, event: Tournament) -> bool:
    return event.entrant_for(call.person) in event.still_in()


def _own_entry(call: ChatCall, found: Tournament) -> int:
    if (seed := found.entrant_for(call.person)) is None:
        raise Refusal(f"You are not in tournament {found.id}.")
    return seed


def _join(choice: EventChoice) -> None:
    call = choice.call

    def fits(event: Tournament) -> bool:
        seed = event.entrant_for(call.person)
        if seed is None:
            return event.takes_entries()
        entrant = event.entrants[seed]
        return entrant.is_out and not entrant.is_barred and event.format != "knockout"

    call.engine.organiser.enter(choice.open("join", fits), call.person)


def _leave(choice: EventChoice) -> None:
    call, found = choice.call, choice.open("leave", lambda each: _is_in(choice.call, each))
    call.engine.organiser.drop(found, _own_entry(call, found), is_barred=False, counts=True)


def _bot(choice: EventChoice) -> None:
    found = _organised(choice, "bot", Tournament.takes_entries)
    choice.call.engine.organiser.enter_computer(found, read_level(choice.call.text))


def _start(choice: EventChoice) -> None:
    found = _organised(choice, "start", lambda each: each.stage == "entering")
    call, organiser = choice.call, choice.call.engine.organiser
    if key(call.text) in ("", "now") or found.stage != "entering":
        organiser.start(found)
        return
    now, zone = call.engine.time.wall(), call.engine.settings.zone_in(found.room)
    start = read_moment(call.text, now, zone)
    schedule(found, start, now)
    organiser.tournaments.save(found)
    entered = (found.entrants[seed].player for seed in found.still_in())
    people = call.engine.presence.to_mention(each.person for each in entered if each.is_human)
    organiser.tell(
        found, f"{organiser.title(found)} now starts {when(call, start)}.", mentions=people
    )


def _cancel(choice: EventChoice) -> None:
    choice.call.engine.organiser.cancel(_organised(choice, "cancel", lambda each: True))


def _add(choice: EventChoice) -> None:
    call = choice.call
    if not call.text:
        raise Refusal("Name the player: !tournament add PLAYER")
    found = _organised(choice, f"add {safe_name(call.text)}", Tournament.takes_entries)
    for name in filter(key, map(str.strip, call.text.split(","))):
        people = call.engine.presence.called(name, found.room, must_be_exact=True)
        if len(people) != 1:
            raise Refusal(
                f"{'More than one person' if people else 'Nobody'} here is called {quoted(name)}."
            )
        if people[0].key == call.person.key:
            call.engine.organiser.enter(found, call.person)
        else:
            call.engine.organiser.offer_entry(found, people[0])


def _drop(choice: EventChoice) -> None:
    call = choice.call

    def names_in(event: Tournament) -> PersonNames:
        return call.engine.presence.names_of([each.player for each in event.entrants], event.room)

    found = _organised(
        choice, f"drop {safe_name(call.text)}", lambda e: names_in(e).exactly(call.text)
    )
    if not call.text:
        raise Refusal("Name the player: !tournament drop PLAYER")
    seed = names_in(found).one(call.text, f"tournament {found.id}", must_be_exact=True)
    # The pairing does not count, since no organiser awards wins.
    call.engine.organiser.drop(found, seed, is_barred=True, counts=False)


def _state(call: ChatCall, event: Tournament) -> str:
    if event.stage == "entering":
        start = f", starting {when(call, event.starts_at)}" if event.starts_at else ""
        return f"{plural(len(event.still_in()), 'player')} so far{start}"
    return (
        bulletins.round_name(event, len(event.rounds))
        if event.is_open
        else bulletins.verdict(event)
    )


def _show(choice: EventChoice) -> None:
    call, found = choice.call, choice.numbered()
    every = [found] if found else choice.in_view()
    shown = [each for each in every if each.is_open] or every[-1:]
    if len(shown) != 1:
        _list(call, shown)
        return
    (found,), organiser = shown, call.engine.organiser
    state, number = _state(call, found), len(found.rounds)
    if found.stage == "entering":
        names = listing(map(found.name, found.still_in()))
        state += (
            f"{f' ({names})' if names else ''}. To enter: {organiser.command(found, 'join').text}"
        )
    parts: list[Block] = []
    if found.format == "knockout":
        parts = [bulletins.round_list(found, each) for each in range(number, 0, -1)]
    elif number:
        parts = [bulletins.round_list(found, number)] if found.is_open else []
        parts.append(bulletins.standings_block(found))
    reply_at_length(call, [Line([Strong(organiser.title(found)), f": {state}"]), *parts])


_STEPS: dict[str, Callable[[EventChoice], None]] = {
    **dict.fromkeys(["", "standings", "status", "bracket"], _show),
    "new": open_tournament,
    "join": _join,
    "ready": _ready,
    "bot": _bot,
    "leave": _leave,
    "start": _start,
    "cancel": _cancel,
    "add": _add,
    "drop": _drop,
}

"""Commands for a club that meets again: finding an opponent, and a season's table."""

import re
from dataclasses import replace

from msgspec import structs

from referee.core.chat.call import ChatCall
from referee.core.chat.commands.lobby import game_and_options
from referee.core.chat.commands.registry import Commands, reply_at_length
from referee.core.chat.event_choice import EventChoice
from referee.core.engine.lobby.seeking import players_needed
from referee.core.match.terms import read_terms, spell_terms
from referee.core.storage.seeks import Seek
from referee.core.tournament.seasons import season_table
from referee.core.values.documents import Block, Bullets, Code, Columns, Either, Line, Strong
from referee.core.values.durations import read_duration, spell_duration
from referee.core.values.errors import Refusal
from referee.core.values.text import did_you_mean, key, listing, plural, quoted, safe_name
from referee.core.values.times import read_moment

commands = Commands()

_USUAL_SEEK, _LONGEST_SEEK = 4 * 3600, 7 * 86400
_TIME_LAST = re.compile(
    r"(?<![=\s])\s+(?:(?:for\s+)?(?P<length>(?:(?:\d[\d.]* ?|an? )[wdhms][a-z]{0,6} ?)+)"
    r"|(?:until|till?)\s+(?P<end>.+))$",
    re.IGNORECASE,
)


@commands.add("seek [GAME] [option=value...] [TIME]", "seeks")
def seek(call: ChatCall) -> None:
    """Waits, for 4h or the time given, until enough people here seek the same match, and then calls
    them to it. Alone, it lists what is sought."""
    engine, now = call.engine, call.engine.time.wall()
    if call.here.private:
        raise Refusal("Seek in the room where you want to play.")
    if not call.text:
        _list_seeks(call)
        return
    seconds = _time_asked(call, now)
    rulebook, options = game_and_options(replace(call, text=_TIME_LAST.sub("", call.text)), "!seek")
    terms = read_terms(rulebook, options, engine.settings.clock, engine.matches.sets.pool_for)
    needed, conditions = players_needed(rulebook, terms), terms.conditions
    if needed < 2:
        raise Refusal(f"That needs nobody else: !new {rulebook.info.name}")
    if conditions.best_of > 1 and needed > 2 and not conditions.teams:
        raise Refusal("A series is between two players or two teams, as in 2v2.")
    unlimited = structs.replace(terms, conditions=structs.replace(conditions, players=0))
    if players_needed(rulebook, unlimited) == needed:  # Then it meets a seek that names no number.
        terms = unlimited
    new = Seek(call.person, call.here, rulebook.info.name, terms, now, now + seconds)
    if not engine.seeking.add(new):
        alike = [
            each for each in engine.seeking.waiting_in(call.here) if each.wants_the_same_as(new)
        ]
        news = f"{safe_name(call.name)} seeks {rulebook.info.title} for {spell_duration(seconds)}"
        line = Line([f"{news} ({_count(call, alike)}). To play: ", _command(call, new)])
        for room in engine.settings.linked(call.here):
            engine.replies.post(room, [line], asked=room == call.here)


def _time_asked(call: ChatCall, now: float) -> float:
    found = _TIME_LAST.search(call.text)
    if found is None:
        return _USUAL_SEEK
    if found["length"]:
        return read_duration("The time", found["length"], _LONGEST_SEEK)
    seconds = read_moment(found["end"], now, call.engine.settings.zone_in(call.here)) - now
    if seconds > _LONGEST_SEEK:
        raise Refusal(f"A seek lasts at most {spell_duration(_LONGEST_SEEK)}.")
    return seconds


def _command(call: ChatCall, sought: Seek) -> Code:
    terms = spell_terms(call.engine.games[sought.game], sought.terms, call.engine.settings.clock)
    return Code(f"!seek {sought.game} {terms}".strip())


def _count(call: ChatCall, alike: list[Seek]) -> str:
    """Return how many of the people needed there are, such as `2 of 5, and 1 who is away`."""
    here = sum(call.engine.presence.is_at(each.room, each.person) for each in alike)
    needed = players_needed(call.engine.games[alike[0].game], alike[0].terms)
    return f"{here} of {needed}" + (f", and {len(alike) - here} away" if len(alike) > here else "")


def _list_seeks(call: ChatCall) -> None:
    groups: dict[str, list[Seek]] = {}
    for each in call.engine.seeking.waiting_in(call.here):
        groups.setdefault(_command(call, each).text, []).append(each)
    now, lines = call.engine.time.wall(), list[Block]()
    for command, alike in groups.items():
        who = listing(
            f"{safe_name(s.person.name)} ({spell_duration(s.expires_at - now)})" for s in alike
        )
        lines.append(Bullets([Line([Code(command), f": {who}, making {_count(call, alike)}"])]))
    reply_at_length(call, lines or ["Nobody is seeking a match. To be the first: !seek GAME"])


@commands.add("unseek [GAME]")
def unseek(call: ChatCall) -> None:
    """Withdraws what you seek here, or in private everywhere."""
    game = call.games.called(call.text).info.name if key(call.text) not in ("", "all") else ""
    rooms = call.engine.settings.linked(call.here)

    def is_meant(each: Seek) -> bool:
        return game in ("", each.game) and (call.here.private or each.room in rooms)

    gone = call.engine.seeking.withdraw(call.person, is_meant)
    if not gone:
        raise Refusal("You are not seeking that." if game else "You are not seeking a match.")
    call.reply(
        f"{safe_name(call.name)} no longer seeks {listing(dict.fromkeys(s.game for s in gone))}."
    )
    call.engine.seeking.call_off(gone)


@commands.add("season [NAME]")
def season(call: ChatCall) -> None:
    """Shows a season's points, by default the latest's. A tournament counts for one with
    season=NAME."""
    if call.here.private:
        raise Refusal("Ask in the room whose season it is.")
    events = [
        each for each in EventChoice(call).in_view() if each.season and each.stage != "cancelled"
    ]
    names = {key(each.season): each.season for each in reversed(events)}
    if not names:
        raise Refusal("There is no season here. To begin one: !tournament new GAME season=NAME")
    wanted = key(call.text) or key(events[-1].season)
    if wanted not in names:
        hint = (
            did_you_mean(call.text, names.values())
            or f" There is {listing(names.values(), most=6)}."
        )
        raise Refusal(f"There is no season {quoted(call.text)} here.{hint}")
    own = [each for each in events if key(each.season) == wanted]
    table, to_come = season_table(own), sum(each.is_open for each in own)
    state = f"after {plural(len(own) - to_come, 'event')}" + (
        f", with {to_come} open" if to_come else ""
    )
    rows = [
        [
            str(1 + sum(other.points > each.points for other in table)),
            each.name,
            str(each.points),
            str(each.events),
        ]
        for each in table
    ]
    heading = Line([Strong(f"Season {names[wanted]}"), f", {state}"])
    brief = Bullets([f"{place}. {name} {points}" for place, name, points, _ in rows], heading)
    full: list[Block] = [heading, Columns(["#", "Player", "Points", "Events"], rows)]
    reply_at_length(call, [Either(full, [brief])] if rows else [heading])

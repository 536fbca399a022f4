"""`!tournament new`: reads what an organiser asks for, and opens it."""

import re
from collections.abc import Mapping
from typing import get_args

import msgspec
from msgspec.structs import replace

from referee.core.chat.call import ChatCall
from referee.core.chat.commands.lobby import check_seats_two, game_and_options
from referee.core.chat.event_choice import EventChoice
from referee.core.contract.cards import Cards
from referee.core.contract.game import Table, Turn
from referee.core.engine.events.calendar import schedule
from referee.core.match.rulebook import Rulebook
from referee.core.match.settings import over
from referee.core.match.terms import Terms, read_terms_and_more, spell_terms, whole_number
from referee.core.storage.tournaments import Tournaments
from referee.core.tournament.bracket import MOST_ENTRANTS, Format, Tournament
from referee.core.values.documents import Line, Span
from referee.core.values.durations import read_duration
from referee.core.values.errors import Refusal
from referee.core.values.text import key, listing, plural, quoted, safe_name
from referee.core.values.times import read_moment, spell_moment

_SHORTEST_WAIT = 300
_TIE_BREAKS = 2
_LONGEST_NAME = 40
_OPTIONS = ("format", "rounds", "wait", "name", "season", "start")
_BARE_FORMAT = re.compile(r"(?<![^\s,;])(?<!= )(knockout|swiss|round[ -]robin)\b", re.IGNORECASE)
_BARE_NAME = re.compile(r"(\b(?:name|season) ?=.*?(?=[\s,;][\w-]+ ?=|$))", re.IGNORECASE)
_QUOTED_NAME = re.compile(
    r"\b(name|season) ?= ?[\"\u201c]([^\"\u201c\u201d]*)[\"\u201d]", re.IGNORECASE
)


def open_tournament(choice: EventChoice) -> None:
    call, engine = choice.call, choice.call.engine
    rulebook, options = game_and_options(call, "!tournament new")
    if call.here.private:
        raise Refusal("Open a tournament in a room, where others can join it.")
    limit = engine.settings.limits.tournaments_per_room
    if over(len(engine.organiser.open_in(call.here)) + 1, limit):
        most = plural(limit, "open tournament")
        raise Refusal(f"This room has its limit of {most}. See !tournaments.")
    terms, others = _read_options(call, rulebook, options)
    format, now = _format(others.get("format", "knockout")), engine.time.wall()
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
        now,
        call.incoming.thread,
        cards=terms.cards,
        has_custom_cards=terms.has_custom_cards,
        given_name=_name_in(others, "name"),
        season=_name_in(others, "season"),
    )
    for other in engine.organiser.open_in(call.here):
        if other.given_name and key(other.given_name) == key(opened.given_name):
            raise Refusal(f"{engine.organiser.title(other)} has that name, and is still open.")
    if "rounds" in others:
        opened.planned_rounds = whole_number("rounds", others["rounds"], 1, MOST_ENTRANTS - 1)
    if "start" in others:
        schedule(opened, read_moment(others["start"], now, engine.settings.zone_in(call.here)), now)
    Tournaments(engine.store).save(opened)
    _announce(call, opened, spell_terms(rulebook, terms, engine.settings.clock))


def _read_options(call: ChatCall, rulebook: Rulebook, text: str) -> tuple[Terms, Mapping[str, str]]:
    """Return a match's terms and the tournament's own. No word of a name is a format."""
    engine, names = call.engine, {}
    if {"name", "season"}.isdisjoint(rulebook.info.options.__struct_encode_fields__):
        names = {option.lower(): value for option, value in _QUOTED_NAME.findall(text)}
        text = _QUOTED_NAME.sub("", text)
    before, *pieces = _BARE_NAME.split(text)
    parts = [
        part if n % 2 else _BARE_FORMAT.sub(r"format=\g<0>", part)
        for n, part in enumerate([before, *pieces])
    ]
    terms, others = read_terms_and_more(
        rulebook, "".join(parts), engine.settings.clock, engine.matches.sets.pool_for, _OPTIONS
    )
    check_seats_two(rulebook, terms.conditions, "A tournament")
    _check_can_be_set_up(rulebook, terms, rulebook.pinned(terms.cards, engine.store.cards))
    return terms, {**others, **names}


def _name_in(options: Mapping[str, str], option: str) -> str:
    name = " ".join(options.get(option, "").replace("!", " ").split()).lstrip("/.")
    if option in options and not (key(name) and len(name) <= _LONGEST_NAME):
        raise Refusal(
            f"{option} needs a letter or a digit, and at most {_LONGEST_NAME} characters."
        )
    return name


def _announce(call: ChatCall, opened: Tournament, unusual: str) -> None:
    organiser, host = call.engine.organiser, opened.organiser.name
    news = f"{host} opens {organiser.title(opened)}{f', with {unusual}' if unusual else ''}. "
    if opened.season:
        seasons = [key(each.season) for each in EventChoice(call).in_view()]
        how = "counts for" if seasons.count(key(opened.season)) > 1 else "begins"
        news += f"It {how} the season {opened.season}. "
    spans: list[Span] = [
        news,
        "To play, type ",
        organiser.command(opened, "join"),
        f" ({host} too). ",
    ]
    if opened.starts_at:
        spans += [f"It starts {when(call, opened.starts_at)}."]
    else:
        spans += [organiser.command(opened, "start"), " begins."]
    organiser.tell(opened, Line(spans))


def when(call: ChatCall, moment: float) -> str:
    return spell_moment(moment, call.engine.settings.zone_in(call.here), call.engine.time.wall())


def _check_can_be_set_up(rulebook: Rulebook, terms: Terms, cards: Cards) -> None:
    """Set up a trial two-player match, so the game refuses bad tournament options straight away."""
    options, names = msgspec.convert(terms.options, rulebook.info.options), ("one", "two")
    rulebook.game(Table(names, names, options, cards, 0, rulebook.brought_by_newcomers(2))).setup(
        Turn(0)
    )


def _format(text: str) -> Format:
    formats: tuple[Format, ...] = get_args(Format)
    for format in formats:
        if key(format) == key(text):
            return format
    raise Refusal(f"format should be {listing(formats, 'or')}, not {quoted(text)}.")

"""A tournament's life: entering, pairing, results, drop-outs and the end.

A pairing is an ordinary lobby with two reserved seats and a timer, so being ready is sitting down,
and a no-show is judged as any clock is: in room time, from when the pair was told. Whenever such a
match closes for good, `note_result` is called in the same transaction, and the last result of a
round opens the next. Starting or closing a match can come back here, so the tournament is always
saved first, and not touched afterwards.
"""

from collections.abc import Iterable
from random import Random

from referee.core.engine import holds, lobby, play
from referee.core.engine.engine import Engine
from referee.core.engine.seating import check_reachable, computer_player
from referee.core.match import series
from referee.core.match.live import LiveMatch
from referee.core.match.naming import distinct_name
from referee.core.match.record import Countdown, Hold, Level, Match, Player
from referee.core.storage.standings import Standings
from referee.core.storage.tournaments import Tournaments
from referee.core.tournament import rounds, wording
from referee.core.tournament.record import (
    FEWEST_ENTRANTS,
    MOST_ENTRANTS,
    Entrant,
    Pairing,
    Tournament,
)
from referee.core.values.documents import Block, Code, Either, Line, Span, Strong
from referee.core.values.durations import spell_duration
from referee.core.values.editing import followed_by
from referee.core.values.errors import Refusal
from referee.core.values.messages import Address, Person, Subject
from referee.core.values.text import listing

_IDLE = 86400


def latest_in(engine: Engine, room: Address) -> Tournament | None:
    """One that nobody has entered or started for a day has lapsed."""
    found = Tournaments(engine.store).latest_in(engine.settings.linked(room))
    if found and found.stage == "entering" and found.touched_at < engine.time.wall() - _IDLE:
        found.stage = "cancelled"
        Tournaments(engine.store).save(found)
    return found


def is_entered(engine: Engine, person: Person) -> bool:
    return any(t.entrant_for(person) is not None for t in Tournaments(engine.store).open())


def title(engine: Engine, tournament: Tournament) -> str:
    rulebook = engine.games.get(tournament.game)
    return wording.title(tournament, rulebook.info.title if rulebook else tournament.game)


def tell(
    engine: Engine, tournament: Tournament, *document: Block, mentions: Iterable[Person] = ()
) -> None:
    """Its rooms, and whoever asked in private."""
    replies, people = engine.replies, list(mentions)
    for room in engine.settings.linked(tournament.room):
        thread = tournament.thread if room == tournament.room else None
        replies.post(room, document, urgent=True, mentions=people, thread=thread)
    if (asker := replies.answering) and not engine.settings.one_screen:
        is_elsewhere = asker.room == tournament.room and asker.thread != tournament.thread
        if is_elsewhere or asker.room is None:
            replies.post(asker.origin, document, asked=True)


def enter(engine: Engine, tournament: Tournament, person: Person) -> None:
    seed = tournament.entrant_for(person)
    if seed is None:
        check_reachable(engine.games[tournament.game], person)
        names = (entrant.player.name for entrant in tournament.entrants)
        _add(engine, tournament, Player(person, distinct_name(person.name, names)))
        return
    entrant = tournament.entrants[seed]
    if not entrant.is_out:
        raise Refusal(f"You are already in tournament {tournament.id}.")
    if entrant.is_barred or tournament.format == "knockout":
        raise Refusal(f"You are out of tournament {tournament.id}, and cannot come back.")
    entrant.is_out = False
    Tournaments(engine.store).save(tournament)
    tell(engine, tournament, f"{entrant.player.name} is back, from the next round.")


def enter_computer(engine: Engine, tournament: Tournament, level: Level) -> None:
    names = [entrant.player.name for entrant in tournament.entrants]
    _add(engine, tournament, computer_player(names, level))


def _add(engine: Engine, tournament: Tournament, player: Player) -> None:
    if tournament.stage != "entering":
        raise Refusal(f"Tournament {tournament.id} has already started.")
    if len(tournament.still_in()) >= MOST_ENTRANTS:
        raise Refusal(f"Tournament {tournament.id} is full, with {MOST_ENTRANTS} players.")
    tournament.entrants.append(Entrant(player))
    tournament.touched_at, count = engine.time.wall(), len(tournament.still_in())
    Tournaments(engine.store).save(tournament)
    who = f"{player.name} ({player.level} computer)" if player.level else player.name
    spans: list[Span] = [f"{who} enters tournament {tournament.id}, making {count}."]
    if count == FEWEST_ENTRANTS:
        spans += [f" {tournament.organiser.name} can ", Code("!tournament start"), "."]
    tell(engine, tournament, Line(spans))


def drop(engine: Engine, tournament: Tournament, seed: int, *, is_barred: bool) -> None:
    """They forfeit a pairing that is open. Their earlier results stand."""
    entrant = tournament.entrants[seed]
    if entrant.is_out and (entrant.is_barred or not is_barred):
        raise Refusal(f"{entrant.player.name} is already out of tournament {tournament.id}.")
    entrant.is_out, entrant.is_barred = True, is_barred
    if tournament.stage == "entering" and not (is_barred and entrant.player.is_human):
        del tournament.entrants[seed]
    Tournaments(engine.store).save(tournament)
    how = "is dropped from" if is_barred else "leaves"
    tell(engine, tournament, f"{entrant.player.name} {how} tournament {tournament.id}.")
    for pairing in tournament.undecided():
        if seed in pairing.entrants and pairing.match:
            _forfeit(engine, engine.matches.load(pairing.match), entrant)


def _forfeit(engine: Engine, live: LiveMatch, entrant: Entrant) -> None:
    seat = live.match.seat_held_by(entrant.player.person)
    if live.match.stage == "lobby" or seat is None or live.match.players[seat].left:
        play.cancel(engine, live)
    else:
        live.match.players[seat].has_quit = True
        live.match.recorded &= not entrant.is_barred  # No organiser can award a rated win.
        how = "is kicked, and the match is unrated" if entrant.is_barred else "resigns"
        play.remove_player(engine, live, seat, f"{entrant.player.name} {how}.")


def cancel(engine: Engine, tournament: Tournament) -> None:
    """Games that are being played go on as ordinary matches."""
    tournament.stage = "cancelled"
    Tournaments(engine.store).save(tournament)
    for id in filter(None, (pairing.match for pairing in tournament.undecided())):
        live = engine.matches.load(id)
        if live.match.stage == "lobby" or live.match.is_between_computers:
            live.match.stage = "cancelled"
        live.match.tournament = None
        engine.matches.save(live)
    tell(engine, tournament, f"{title(engine, tournament)} is cancelled.")


def start(engine: Engine, tournament: Tournament) -> None:
    if tournament.stage != "entering":
        raise Refusal(f"Tournament {tournament.id} has already started.")
    entrants = [entrant for entrant in tournament.entrants if not entrant.is_out]
    if len(entrants) < FEWEST_ENTRANTS:
        raise Refusal(
            f"A tournament needs {FEWEST_ENTRANTS} players, and this has {len(entrants)}. "
            "Others can !tournament join, or !tournament bot enters a computer."
        )

    def seeding(entrant: Entrant) -> tuple[bool, int]:
        rating = Standings(engine.store).rating(entrant.player.person.key, tournament.game)
        return not entrant.player.is_human, -rating

    tournament.entrants, tournament.stage = sorted(entrants, key=seeding), "playing"
    usual = rounds.usual_rounds(tournament.format, len(entrants))
    tournament.planned_rounds = min(
        tournament.planned_rounds or usual, rounds.most_rounds(len(entrants))
    )
    _go_on(engine, tournament)


def note_next_game(engine: Engine, last: Match, following: Match) -> None:
    if last.tournament:
        tournament = Tournaments(engine.store).get(last.tournament)
        _pairing_of(tournament, last).match = following.id
        Tournaments(engine.store).save(tournament)


def note_result(engine: Engine, match: Match) -> None:
    """Of a pairing's last match, or of its lobby."""
    assert match.tournament
    tournament = Tournaments(engine.store).get(match.tournament)
    pairing = _pairing_of(tournament, match)
    entrants = [tournament.entrants[seed] for seed in pairing.entrants]
    seats = [match.seat_held_by(entrant.player.person) for entrant in entrants]
    if match.snapshot:
        first, second = (match.players[seat or 0] for seat in seats)
        won = series.winner(match)
        points = 0.5 if won is None else float(won == first.side)
        pairing.points, pairing.is_played = (points, 1 - points), True
        pairing.games = first.games_won, second.games_won
    else:
        absent: list[Player] = []
        if not any(entrant.is_out for entrant in entrants):  # Then it is the time that is up.
            for entrant, seat in zip(entrants, seats, strict=True):
                entrant.is_out = seat is None
            absent = [entrant.player for entrant in entrants if entrant.is_out]
        pairing.points = float(not entrants[0].is_out), float(not entrants[1].is_out)
        _tell_of_forfeit(engine, tournament, pairing, absent)
    _go_on(engine, tournament)


def _tell_of_forfeit(
    engine: Engine, tournament: Tournament, pairing: Pairing, absent: list[Player]
) -> None:
    spans: list[Span] = [f"{wording.pairing_text(tournament, pairing)}."]
    if names := listing(player.name for player in absent):
        spans += [f" {names} {'are' if absent[1:] else 'is'} out of the tournament."]
        goes_on = len(tournament.rounds) < tournament.planned_rounds and tournament.still_in()[1:]
        if tournament.format != "knockout" and goes_on:
            spans += [" To come back: ", Code("!tournament join")]
    mentions = engine.mentions.wanting(player.person for player in absent)
    tell(engine, tournament, Line(spans), mentions=mentions)


def _pairing_of(tournament: Tournament, match: Match) -> Pairing:
    return next(pairing for pairing in tournament.undecided() if pairing.match == match.id)


def _go_on(engine: Engine, tournament: Tournament) -> None:
    lobbies: list[LiveMatch] = []
    while not tournament.undecided() and tournament.is_open:
        lot = Random(f"{tournament.touched_at}/{len(tournament.rounds)}")
        if pairings := rounds.next_round(tournament, lot):
            tournament.rounds.append(pairings)
            lobbies = [_open(engine, tournament, pairing) for pairing in tournament.undecided()]
        else:
            tournament.stage = "finished"
            _announce_end(engine, tournament)
    Tournaments(engine.store).save(tournament)
    if lobbies:
        _announce_round(engine, tournament, lobbies)
    for live in lobbies:
        if not live.match.awaited():
            lobby.wait_for_players(engine, live, "")


def _open(engine: Engine, tournament: Tournament, pairing: Pairing) -> LiveMatch:
    room, rulebook = tournament.room, engine.games[tournament.game]
    live = lobby.open_beyond_limits(engine, room, rulebook, tournament.terms, tournament.thread)
    match = live.match
    match.tournament, pairing.match = tournament.id, match.id
    lobby.invite(match, [tournament.entrants[seed].player for seed in pairing.entrants])
    match.timer = Countdown("the wait", 0)
    holds.hold(match.timer, engine.time.now(room), Hold(tournament.wait, announced=True))
    engine.matches.save(live)
    return live


def _announce_round(engine: Engine, tournament: Tournament, lobbies: list[LiveMatch]) -> None:
    number = len(tournament.rounds)
    heading = Line(
        [Strong(f"{title(engine, tournament)}, {wording.round_name(tournament, number)}")]
    )
    pairs: Block = wording.round_list(tournament, number, heading)
    people = [player.person for live in lobbies for player in live.match.awaited()]
    if people:
        wait = spell_duration(tournament.wait)
        pairs = followed_by(pairs, [" Type ", Code("!ready"), f" within {wait}, or forfeit."])
    has_table = number > 1 and tournament.format != "knockout"
    table = [Either([wording.standings_table(tournament, 0)], [])] * has_table
    tell(engine, tournament, *table, pairs, mentions=engine.mentions.wanting(people))
    for room in engine.settings.linked(tournament.room):
        thread = tournament.thread if room == tournament.room else None
        for live in lobbies:
            engine.replies.post(room, [], subject=Subject(live.match.id, "prompt"), thread=thread)


def _announce_end(engine: Engine, tournament: Tournament) -> None:
    end = Line([Strong(f"{title(engine, tournament)} is over: {wording.verdict(tournament)}.")])
    table = [wording.standings_block(tournament)] * (tournament.format != "knockout")
    tell(engine, tournament, end, *table)

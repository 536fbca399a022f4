"""A tournament's life: entering, pairing, results, drop-outs and the end.

A pairing is an ordinary lobby with two reserved seats and a timer, so being ready is sitting down,
and a no-show is judged as any clock is: in room time, from when the pair was told. Whenever such a
match closes for good, `note_result` is called in the same transaction, and the last result of a
round opens the next. Starting or closing a match can come back here, so the tournament is always
saved first, and not touched afterwards.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from random import Random

from referee.core.engine.lobby.lobbies import Lobbies, invite
from referee.core.engine.lobby.seating import check_reachable
from referee.core.engine.matches import Matches
from referee.core.engine.speech.presence import Presence
from referee.core.engine.speech.replies import Replies
from referee.core.match import series
from referee.core.match.live import LiveMatch
from referee.core.match.record import Level, Match, Player, Series, distinct_name
from referee.core.match.rulebook import Rulebook
from referee.core.match.settings import Settings
from referee.core.match.terms import own_pool, with_todays_cards
from referee.core.storage.standings import Standings
from referee.core.storage.tournaments import Tournaments
from referee.core.tournament import bulletins, rounds
from referee.core.tournament.bracket import (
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


@dataclass
class Organiser:
    settings: Settings
    tournaments: Tournaments
    matches: Matches
    replies: Replies
    presence: Presence
    lobbies: Lobbies

    def latest_in(self, room: Address) -> Tournament | None:
        """Return a room's latest tournament, cancelling one that has waited a day to start."""
        found = self.tournaments.latest_in(self.settings.linked(room))
        day_ago = self.matches.time.wall() - _IDLE
        if found and found.stage == "entering" and found.touched_at < day_ago:
            found.stage = "cancelled"
            self.tournaments.save(found)
        return found

    def is_entered(self, person: Person) -> bool:
        return any(t.entrant_for(person) is not None for t in self.tournaments.open())

    def title(self, tournament: Tournament) -> str:
        rulebook = self.matches.games.get(tournament.game)
        return bulletins.title(tournament, rulebook.info.title if rulebook else tournament.game)

    def _rulebook(self, tournament: Tournament) -> Rulebook:
        if tournament.game not in self.matches.games:
            raise Refusal(f"Its game, {tournament.game}, is no longer installed.")
        return self.matches.games[tournament.game]

    def tell(
        self, tournament: Tournament, *document: Block, mentions: Iterable[Person] = ()
    ) -> None:
        """Tell a tournament's rooms, and whoever has just asked from elsewhere."""
        replies, people = self.replies, list(mentions)
        for room in self.settings.linked(tournament.room):
            thread = tournament.thread if room == tournament.room else None
            replies.post(room, document, urgent=True, mentions=people, thread=thread)
        if (asker := replies.answering) and not self.settings.one_screen:
            is_elsewhere = asker.room == tournament.room and asker.thread != tournament.thread
            if is_elsewhere or asker.room is None:
                replies.post(asker.origin, document, asked=True)

    def enter(self, tournament: Tournament, person: Person) -> None:
        seed = tournament.entrant_for(person)
        if seed is None:
            check_reachable(self._rulebook(tournament), person)
            names = (entrant.player.name for entrant in tournament.entrants)
            self._add(tournament, Player(person, distinct_name(person.name, names)))
            return
        entrant = tournament.entrants[seed]
        if not entrant.is_out:
            raise Refusal(f"You are already in tournament {tournament.id}.")
        if entrant.is_barred or tournament.format == "knockout":
            raise Refusal(f"You are out of tournament {tournament.id}, and cannot come back.")
        entrant.is_out = False
        self.tournaments.save(tournament)
        self.tell(tournament, f"{entrant.player.name} is back, from the next round.")

    def enter_computer(self, tournament: Tournament, level: Level) -> None:
        if rulebook := self.matches.games.get(tournament.game):
            rulebook.check_computers_can_play()
        names = [entrant.player.name for entrant in tournament.entrants]
        self._add(tournament, Player.computer(level, names))

    def _add(self, tournament: Tournament, player: Player) -> None:
        if tournament.stage != "entering":
            raise Refusal(f"Tournament {tournament.id} has already started.")
        if len(tournament.still_in()) >= MOST_ENTRANTS:
            raise Refusal(f"Tournament {tournament.id} is full, with {MOST_ENTRANTS} players.")
        tournament.entrants.append(Entrant(player))
        tournament.touched_at, count = self.matches.time.wall(), len(tournament.still_in())
        self.tournaments.save(tournament)
        who = f"{player.name} ({player.level} computer)" if player.level else player.name
        spans: list[Span] = [f"{who} enters tournament {tournament.id}, making {count}."]
        if count == FEWEST_ENTRANTS:
            spans += [f" {tournament.organiser.name} can ", Code("!tournament start"), "."]
        self.tell(tournament, Line(spans))

    def drop(self, tournament: Tournament, seed: int, *, is_barred: bool, counts: bool) -> None:
        """Take an entrant out. They forfeit an open pairing, and their earlier results stand.

        Unless it `counts`, that pairing changes nobody's record.
        """
        entrant = tournament.entrants[seed]
        if entrant.is_out and (entrant.is_barred or not is_barred):
            raise Refusal(f"{entrant.player.name} is already out of tournament {tournament.id}.")
        entrant.is_out, entrant.is_barred = True, is_barred
        if tournament.stage == "entering" and not (is_barred and entrant.player.is_human):
            del tournament.entrants[seed]
        self.tournaments.save(tournament)
        how = "is dropped from" if is_barred else "leaves"
        self.tell(tournament, f"{entrant.player.name} {how} tournament {tournament.id}.")
        for pairing in tournament.undecided():
            if seed in pairing.entrants and pairing.match:
                self._forfeit(tournament, pairing.match, entrant, counts=counts)

    def _forfeit(self, tournament: Tournament, id: int, entrant: Entrant, *, counts: bool) -> None:
        try:
            live, play = self.matches.load(id), self.lobbies.play
        except Refusal as refusal:  # The round could never end.
            self.cancel(tournament, str(refusal))
            return
        seat = live.match.seat_held_by(entrant.player.person)
        if live.match.stage == "lobby" or seat is None or live.match.players[seat].left:
            play.cancel(live)
        else:
            how = "is kicked, and the match is unrated" if entrant.is_barred else "resigns"
            play.remove_player(live, seat, f"{entrant.player.name} {how}.", counts=counts)

    def cancel(self, tournament: Tournament, why: str = "") -> None:
        """Cancel a tournament, even if its game has gone. Games under way go on by themselves."""
        tournament.stage = "cancelled"
        self.tournaments.save(tournament)
        for pairing in tournament.undecided():
            if match := self.matches.store.match(pairing.match or 0):
                if match.is_open and (match.stage == "lobby" or match.is_between_computers):
                    match.close(None)
                series.part_from_tournament(match)
                self.matches.save_record(match, computer=match.is_open and len(match.humans()) < 2)
        self.tell(tournament, f"{self.title(tournament)} is cancelled. {why}".rstrip())

    def start(self, tournament: Tournament) -> None:
        if tournament.stage != "entering":
            raise Refusal(f"Tournament {tournament.id} has already started.")
        entrants = [entrant for entrant in tournament.entrants if not entrant.is_out]
        if len(entrants) < FEWEST_ENTRANTS:
            raise Refusal(
                f"A tournament needs {FEWEST_ENTRANTS} players, and this has {len(entrants)}. "
                "Others can !tournament join, or !tournament bot enters a computer."
            )

        def seeding(entrant: Entrant) -> tuple[bool, int]:
            rating = Standings(self.matches.store).rating(
                entrant.player.person.key, tournament.game
            )
            return not entrant.player.is_human, -rating

        tournament.entrants, tournament.stage = sorted(entrants, key=seeding), "playing"
        usual = rounds.usual_rounds(tournament.format, len(entrants))
        tournament.planned_rounds = min(
            tournament.planned_rounds or usual, rounds.most_rounds(len(entrants))
        )
        self._go_on(tournament)

    def note_next_game(self, last: Match, following: Match) -> None:
        if last.series.tournament:
            tournament = self.tournaments.get(last.series.tournament)
            _pairing_of(tournament, last).match = following.id
            self.tournaments.save(tournament)

    def note_result(self, match: Match) -> None:
        """Record the score or forfeit of a finished pairing, and advance its tournament."""
        assert match.series.tournament
        tournament = self.tournaments.get(match.series.tournament)
        pairing = _pairing_of(tournament, match)
        entrants = [tournament.entrants[seed] for seed in pairing.entrants]
        seats = [match.seat_held_by(entrant.player.person) for entrant in entrants]
        if match.has_started:
            first, second = (seat or 0 for seat in seats)
            won = series.winner(match)
            points = 0.5 if won is None else float(won == match.players[first].side)
            pairing.points, pairing.is_played = (points, 1 - points), True
            pairing.games = match.series.wins.get(first, 0), match.series.wins.get(second, 0)
        else:
            absent: list[Player] = []
            if not any(entrant.is_out for entrant in entrants):  # Then it is the time that is up.
                for entrant, seat in zip(entrants, seats, strict=True):
                    entrant.is_out = seat is None
                absent = [entrant.player for entrant in entrants if entrant.is_out]
            pairing.points = float(not entrants[0].is_out), float(not entrants[1].is_out)
            self._tell_of_forfeit(tournament, pairing, absent)
        self._go_on(tournament)

    def _tell_of_forfeit(
        self, tournament: Tournament, pairing: Pairing, absent: list[Player]
    ) -> None:
        spans: list[Span] = [f"{bulletins.pairing_text(tournament, pairing)}."]
        if names := listing(player.name for player in absent):
            spans += [f" {names} {'are' if absent[1:] else 'is'} out of the tournament."]
            goes_on = (
                len(tournament.rounds) < tournament.planned_rounds and tournament.still_in()[1:]
            )
            if tournament.format != "knockout" and goes_on:
                spans += [" To come back: ", Code("!tournament join")]
        mentions = self.presence.to_mention(player.person for player in absent)
        self.tell(tournament, Line(spans), mentions=mentions)

    def _go_on(self, tournament: Tournament) -> None:
        lobbies: list[LiveMatch] = []
        while not tournament.undecided() and tournament.is_open:
            lot = Random(f"{tournament.touched_at}/{len(tournament.rounds)}")
            if pairings := rounds.next_round(tournament, lot):
                tournament.rounds.append(pairings)
                lobbies = [self._open(tournament, pairing) for pairing in tournament.undecided()]
            else:
                tournament.stage = "finished"
                self._announce_end(tournament)
        self.tournaments.save(tournament)
        if lobbies:
            self._announce_round(tournament, lobbies)
        for live in lobbies:
            if not live.match.awaited():
                self.lobbies.wait_for_players(live, "")

    def _open(self, tournament: Tournament, pairing: Pairing) -> LiveMatch:
        rulebook, terms = self._rulebook(tournament), tournament.terms
        terms = terms if terms.cards else with_todays_cards(rulebook, terms, own_pool)
        place = Series(tournament=tournament.id)
        live = self.matches.create(tournament.room, rulebook, terms, tournament.thread, place)
        pairing.match = live.match.id
        invite(live.match, [tournament.entrants[seed].player for seed in pairing.entrants])
        self.lobbies.timekeeper.time_pairing(live, tournament.wait)
        self.matches.save(live)
        return live

    def _announce_round(self, tournament: Tournament, lobbies: list[LiveMatch]) -> None:
        number = len(tournament.rounds)
        heading = Line(
            [Strong(f"{self.title(tournament)}, {bulletins.round_name(tournament, number)}")]
        )
        pairs: Block = bulletins.round_list(tournament, number, heading)
        people = [player.person for live in lobbies for player in live.match.awaited()]
        if people:
            wait = spell_duration(tournament.wait)
            pairs = followed_by(pairs, [" Type ", Code("!ready"), f" within {wait}, or forfeit."])
        has_table = number > 1 and tournament.format != "knockout"
        table = [Either([bulletins.standings_table(tournament, 0)], [])] if has_table else []
        self.tell(tournament, *table, pairs, mentions=self.presence.to_mention(people))
        for room in self.settings.linked(tournament.room):
            thread = tournament.thread if room == tournament.room else None
            for live in lobbies:
                self.replies.post(room, [], subject=Subject(live.match.id, "prompt"), thread=thread)

    def _announce_end(self, tournament: Tournament) -> None:
        end = Line([Strong(f"{self.title(tournament)} is over: {bulletins.verdict(tournament)}.")])
        table = [] if tournament.format == "knockout" else [bulletins.standings_block(tournament)]
        self.tell(tournament, end, *table)


def _pairing_of(tournament: Tournament, match: Match) -> Pairing:
    return next(pairing for pairing in tournament.undecided() if pairing.match == match.id)

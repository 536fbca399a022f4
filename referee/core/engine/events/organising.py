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
from referee.core.engine.speech.announcements import with_thumb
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
from referee.core.tournament.ranking import standings
from referee.core.values.documents import Block, Code, Either, Line, Span, Strong
from referee.core.values.durations import spell_duration
from referee.core.values.editing import followed_by
from referee.core.values.errors import Refusal
from referee.core.values.messages import Address, Outgoing, Person, Subject
from referee.core.values.text import listing, safe_name


@dataclass
class Organiser:
    settings: Settings
    tournaments: Tournaments
    matches: Matches
    replies: Replies
    presence: Presence
    lobbies: Lobbies

    def open_in(self, room: Address) -> list[Tournament]:
        return self.tournaments.in_rooms(self.settings.linked(room), only_open=True)

    def command(self, tournament: Tournament, step: str) -> Code:
        """Return the command for a step, with the tournament's number if the room has others."""
        has_others = any(other.id != tournament.id for other in self.open_in(tournament.room))
        return Code(f"!tournament {tournament.id} {step}" if has_others else f"!tournament {step}")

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
    ) -> list[Outgoing]:
        """Tell a tournament's rooms, and whoever has just asked from elsewhere."""
        replies, people, messages = self.replies, list(mentions), []
        for room in self.settings.linked(tournament.room):
            thread = tournament.thread if room == tournament.room else None
            messages.append(
                replies.post(room, document, urgent=True, mentions=people, thread=thread)
            )
        if (asker := replies.answering) and not self.settings.one_screen:
            is_elsewhere = asker.room == tournament.room and asker.thread != tournament.thread
            if is_elsewhere or asker.room is None:
                replies.post(asker.origin, document, asked=True)
        return messages

    def enter(self, tournament: Tournament, person: Person) -> None:
        """Enter a person, or bring one back. The organiser's offer lifts any bar."""
        seed, is_asked = tournament.entrant_for(person), self.withdraw_offer(tournament, person)
        if seed is None:
            check_reachable(self._rulebook(tournament), person)
            names = (entrant.player.name for entrant in tournament.entrants)
            self._add(tournament, Player(person, distinct_name(person.name, names)))
            return
        entrant = tournament.entrants[seed]
        if not entrant.is_out:
            raise Refusal(f"You are already in tournament {tournament.id}.")
        if (entrant.is_barred and not is_asked) or not _can_come_back(tournament):
            raise Refusal(f"You are out of tournament {tournament.id}, and cannot come back.")
        entrant.is_out = entrant.is_barred = False
        self.tournaments.save(tournament)
        self.tell(tournament, f"{entrant.player.name} is back, from the next round.")

    def offer_entry(self, tournament: Tournament, person: Person) -> None:
        """Ask a person whether the organiser may enter them."""
        seed, name = tournament.entrant_for(person), safe_name(person.name)
        if seed is None:
            _check_takes_entries(tournament)
        elif not tournament.entrants[seed].is_out:
            raise Refusal(f"{name} is already in tournament {tournament.id}.")
        elif not _can_come_back(tournament):
            raise Refusal(f"{name} is out of a knockout, and cannot come back.")
        others = [other for other in tournament.asked if other.key != person.key]
        tournament.asked = [*others[-MOST_ENTRANTS:], person]
        self.tournaments.save(tournament)
        offer = f": {tournament.organiser.name} would enter you in {self.title(tournament)}. "
        line = Line([Strong(name), offer, Code("!yes"), " or ", Code("!no"), "."])
        for message in self.tell(tournament, line, mentions=self.presence.to_mention([person])):
            message.ask(tournament.offer_id(), [person])

    def withdraw_offer(self, tournament: Tournament, person: Person) -> bool:
        """Forget that a person was asked to enter, and return whether they were."""
        before = tournament.asked
        tournament.asked = [other for other in before if other.key != person.key]
        self.tournaments.save(tournament)
        return before != tournament.asked

    def enter_computer(self, tournament: Tournament, level: Level) -> None:
        if rulebook := self.matches.games.get(tournament.game):
            rulebook.check_computers_can_play()
        names = [entrant.player.name for entrant in tournament.entrants]
        self._add(tournament, Player.computer(level, names))

    def _add(self, tournament: Tournament, player: Player) -> None:
        _check_takes_entries(tournament)
        if len(tournament.still_in()) >= MOST_ENTRANTS:
            raise Refusal(f"Tournament {tournament.id} is full, with {MOST_ENTRANTS} players.")
        tournament.entrants.append(Entrant(player))
        tournament.touched_at, count = self.matches.time.wall(), len(tournament.still_in())
        self.tournaments.save(tournament)
        who = f"{player.name} ({player.level} computer)" if player.level else player.name
        spans: list[Span] = [f"{who} enters tournament {tournament.id}, making {count}."]
        if tournament.stage == "playing":
            self._fit_in(tournament, spans)
            return
        if count == FEWEST_ENTRANTS and not tournament.starts_at:
            spans += [f" {tournament.organiser.name} can ", self.command(tournament, "start"), "."]
        self.tell(tournament, Line(spans))

    def _fit_in(self, tournament: Tournament, news: list[Span]) -> None:
        """Pair the newest entrant in the first round if someone there has no opponent."""
        newest, pairing = len(tournament.entrants) - 1, tournament.free_place()
        paired = {seed for each in tournament.rounds[0] for seed in each.entrants}
        unpaired = [seed for seed in tournament.still_in() if seed not in (*paired, newest)]
        if pairing is None and unpaired and len(tournament.rounds) == 1:
            tournament.rounds[0].append(pairing := Pairing(unpaired[0], None))
        if pairing is None:
            unless = ", or now if another enters" if len(tournament.rounds) == 1 else ""
            self.tell(tournament, Line([*news, f" They play from the next round{unless}."]))
            return
        if pairing.first is None:
            pairing.first, pairing.points = newest, None
        else:
            pairing.second, pairing.points = newest, None
        live = self._open(tournament, pairing)
        self.tournaments.save(tournament)
        line = Line([*news, f" In round 1: {bulletins.pairing_text(tournament, pairing)}"])
        self._call_to_play(tournament, [live], line)
        if not live.match.awaited():
            self.lobbies.wait_for_players(live, "")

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
                f"Others can {self.command(tournament, 'join').text}, or "
                f"{self.command(tournament, 'bot').text} enters a computer."
            )

        def seeding(entrant: Entrant) -> tuple[bool, int]:
            rating = Standings(self.matches.store).rating(
                entrant.player.person.key, tournament.game
            )
            return not entrant.player.is_human, -rating

        tournament.entrants, tournament.stage = sorted(entrants, key=seeding), "playing"
        tournament.starts_at, tournament.reminders = None, []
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
                spans += [" To come back: ", self.command(tournament, "join")]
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
                tournament.stage, tournament.final_standings = "finished", standings(tournament)
                tournament.asked = []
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
        has_table = number > 1 and tournament.format != "knockout"
        if has_table:
            self.tell(tournament, Either([bulletins.standings_table(tournament, 0)], []))
        self._call_to_play(tournament, lobbies, bulletins.round_list(tournament, number, heading))

    def _call_to_play(self, tournament: Tournament, lobbies: list[LiveMatch], pairs: Block) -> None:
        people = [player.person for live in lobbies for player in live.match.awaited()]
        if people:
            others = [each for each in self.open_in(tournament.room) if each.id != tournament.id]
            is_unclear = any(each.entrant_for(p) is not None for each in others for p in people)
            ready = Code(f"!ready {tournament.id}" if is_unclear else "!ready")
            wait = spell_duration(tournament.wait)
            pairs = followed_by(pairs, [" Type ", ready, f" within {wait}, or forfeit."])
            pairs = with_thumb(self.settings, tournament.room, pairs, "does too")
        for message in self.tell(tournament, pairs, mentions=self.presence.to_mention(people)):
            message.questions += [live.match.invitation_id() for live in lobbies]
        for room in self.settings.linked(tournament.room):
            thread = tournament.thread if room == tournament.room else None
            for live in lobbies:
                self.replies.post(room, [], subject=Subject(live.match.id, "prompt"), thread=thread)

    def _announce_end(self, tournament: Tournament) -> None:
        end = Line([Strong(f"{self.title(tournament)} is over: {bulletins.verdict(tournament)}.")])
        table = [] if tournament.format == "knockout" else [bulletins.standings_block(tournament)]
        if tournament.season:
            table.append(Line(["For the season's table: ", Code(f"!season {tournament.season}")]))
        self.tell(tournament, end, *table)


def _can_come_back(tournament: Tournament) -> bool:
    return tournament.format != "knockout" or tournament.stage == "entering"


def _check_takes_entries(tournament: Tournament) -> None:
    if not tournament.takes_entries():
        why = "is in its last round" if tournament.format == "swiss" else "has no bye in round 1"
        raise Refusal(f"Tournament {tournament.id} has already started, and {why}.")


def _pairing_of(tournament: Tournament, match: Match) -> Pairing:
    return next(pairing for pairing in tournament.undecided() if pairing.match == match.id)

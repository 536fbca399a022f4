"""What the table does by itself: dealing, refilling, each turn's routine, and finding the end."""

from collections.abc import Sequence
from dataclasses import dataclass

from referee import (
    Change,
    Copy,
    Outcome,
    Refusal,
    Seat,
    Table,
    Turn,
    Zone,
    counted,
    listing,
    plural,
)
from tabletop.card_types import (
    LARGEST_FIGURE,
    MOST_CARDS,
    Routine,
    TableCard,
    setup_of,
    starting_cards,
)
from tabletop.state import TAPPED, TOKEN, Options, State


@dataclass
class Dealer:
    """One step of a match. Whatever it says of a card, the room could see."""

    state: State
    table: Table[Options]
    turn: Turn

    def __post_init__(self) -> None:
        self.setup = setup_of(self.table.cards)
        self.rules = self.setup.all_zones()

    def place(self, zone: Zone) -> str:
        """Return a zone as the room is told of it, in a sentence about the player who moves."""
        if zone.owner is None:
            return f"the {zone.name}"
        owner = "their" if zone.owner == self.turn.seat else f"{self.table.names[zone.owner]}'s"
        return f"{owner} {zone.name}"

    def carry(
        self,
        card: Copy,
        source: Zone,
        target: Zone,
        *,
        face_down: bool = False,
        under: bool = False,
    ) -> str:
        """Move a card, and return its name if the room saw it at either end, or else nothing."""
        was_seen, marks = source.shows(card, None), card.marks
        if len(target.cards) >= MOST_CARDS and target is not source:
            raise Refusal(f"A zone holds at most {MOST_CARDS} cards.")
        hidden_by = card.hidden_by
        moved = self.state.move(
            card, source, target, self.turn, face_down=face_down, at_bottom=under
        )
        if self.rules[target.name].is_laid_out:
            moved.marks = marks
            moved.hidden_by = moved.hidden_by if hidden_by is None else hidden_by
        elif TOKEN in marks:
            target.cards = [each for each in target.cards if each is not moved]
        if moved.hidden_by is not None and not source.shows(card, moved.hidden_by):
            self.turn.show_hand(moved.hidden_by)
        return card.name if was_seen or target.shows(moved, None) else ""

    def take_from_top(self, most: int, source: Zone, target: Zone) -> list[str]:
        """Move cards from a zone that is refilled if it runs out. Return what `carry` does."""
        taken: list[str] = []
        while len(taken) < most and (source.cards or self._reshuffle(source)):
            taken.append(self.carry(source.cards[-1], source, target))
        return taken

    def _reshuffle(self, zone: Zone) -> bool:
        if not (name := self.rules[zone.name].reshuffle):
            return False
        source = self.state.zone(name, zone.owner)
        self.state.reshuffle(source, zone, self.turn, keep=int(name == self.setup.play_to))
        if zone.cards:
            self.turn.say(f"The {name} is shuffled into {self.place(zone)}.")
        return bool(zone.cards)

    def draw(self, seat: Seat, count: int, source: Zone | None = None) -> str:
        """Draw into a seat's hand, and return the words for that, such as `draws 2 cards`."""
        deck = self.state.zone("deck", seat)
        source = source or deck
        drawn = self.take_from_top(count, source, self.state.zone("hand", seat))
        if not drawn:
            return f"draws nothing, as the {source.name} is empty"
        return f"draws {told(drawn)}" + ("" if source is deck else f" from {self.place(source)}")

    def count(self, seat: Seat, counter: str, change: Change) -> str:
        """Change a counter, and return it as it now stands: `life 17`."""
        counters = self.state.counters[seat]
        counters[counter] = change.applied_to(counters[counter], LARGEST_FIGURE)
        return f"{counter} {counters[counter]}"

    # The start

    def deal(self) -> None:
        state, option = self.state, self.table.options.hand
        for zone in state.zones:
            zone.fill(starting_cards(self.table.cards, zone.name))
            if zone.cards and zone.seen_by == "nobody":
                zone.shuffle(self.turn)
        # A card at a time, so that a shared deck that runs short does so for all alike.
        for _ in range(self.setup.hand if option is None else option):
            for seat in state.playing:
                self.draw(seat, 1)
        for zone in state.zones:
            self._top_up(zone)
        self.begin_turn()

    def _top_up(self, zone: Zone) -> None:
        rules = self.rules[zone.name]
        if (lacking := rules.deal - len(zone.cards)) > 0:
            source = self.state.zone(rules.source, zone.owner)
            if dealt := self.take_from_top(lacking, source, zone):
                whose = "The" if zone.owner is None else f"{self.table.names[zone.owner]}'s"
                self.turn.say(f"{whose} {zone.name} gets {told(dealt)}.")

    # Turns

    def begin_turn(self) -> None:
        self.state.turns[self.state.on_turn] += 1
        self.turn.show_hand(self.state.on_turn)
        self._follow(self.setup.turn_start)

    def end_turn(self, next_seat: Seat | None = None) -> None:
        seat = self.state.on_turn
        self._follow(self.setup.turn_end)
        self.settle()
        if self.state.ranks is not None or self.state.on_turn != seat:
            return
        if next_seat in self.state.playing:
            self.state.on_turn = next_seat or 0
        else:
            self.state.pass_turn(self.turn)
        self.begin_turn()

    def _follow(self, routine: Routine) -> None:
        state, seat, deeds = self.state, self.state.on_turn, []
        discard = state.zone("discard", seat)
        sources = [state.zone(name, seat) for name in routine.discard if name != "discard"]
        if gone := [self.carry(card, zone, discard) for zone in sources for card in [*zone.cards]]:
            deeds.append(f"discards {plural(len(gone), 'card')}")
        for card in (card for zone in state.zones if zone.owner == seat for card in zone.cards):
            if routine.untap:
                card.marks.pop(TAPPED, None)
        grown = {counter: min(state.turns[seat], most) for counter, most in routine.grow.items()}
        state.counters[seat] |= routine.refill | grown
        for counter, amount in routine.add.items():
            deeds.append(f"has {self.count(seat, counter, Change(amount))}")
        if routine.draw:
            deeds.append(self.draw(seat, routine.draw))
        if deeds:
            self.turn.say(f"{self.table.names[seat]} {listing(deeds)}.")

    # The end

    def settle(self) -> None:
        """Refill the zones that are kept full, and apply the ways to win and to lose."""
        state, end = self.state, self.setup.ending()
        if state.ranks is not None:
            return
        for zone in state.zones:
            if self.rules[zone.name].keep_full and zone.owner in (None, *state.playing):
                self._top_up(zone)
        winners = [
            seat
            for seat in state.playing
            if self._is_empty(end.win_when_empty, seat)
            or any(state.counters[seat][name] >= goal for name, goal in end.win_at.items())
        ]
        losers = [
            seat
            for seat in state.playing
            if self._is_empty(end.lose_when_empty, seat)
            or state.counters[seat].get(end.lose_at_zero) == 0
        ]
        if winners:
            self.finish(winners)
        elif losers:
            self.put_out(losers)
        elif self._is_empty(end.stop_when_empty, None):
            self._finish_by_score(end.stop_when_empty, end.most_wins)

    def _is_empty(self, zone: str, seat: Seat | None) -> bool:
        return bool(zone) and not self.state.zone(zone, seat).cards

    def finish(self, winners: Sequence[Seat]) -> None:
        others = [seat for seat in self.state.playing if seat not in winners]
        self.state.ranks = [list(group) for group in (winners, others) if group]

    def put_out(self, seats: Sequence[Seat]) -> None:
        state = self.state
        state.out.append(list(seats))
        state.playing = [seat for seat in state.playing if seat not in seats]
        if len(state.playing) < 2:
            self.finish(state.playing)
            return
        names = listing(self.table.names[seat] for seat in seats)
        self.turn.say(f"{names} {'are' if seats[1:] else 'is'} out.")
        if state.on_turn in seats:
            state.pass_turn(self.turn)
            self.begin_turn()

    def _finish_by_score(self, empty: str, measure: str) -> None:
        """Rank the players by a counter, or by a column summed over all their cards."""
        state, cards = self.state, self.table.cards.of(TableCard)
        scores = {}
        for seat in state.playing:
            own = [name for zone in state.zones if zone.owner == seat for name in zone.names()]
            in_cards = sum(cards[name].figure(measure) for name in own if name in cards)
            scores[seat] = state.counters[seat].get(measure, in_cards)
        state.ranks = Outcome.by_scores(scores).ranks
        each = listing(f"{self.table.names[seat]} {score}" for seat, score in scores.items())
        self.turn.say(f"The {empty} is empty. {measure}: {each}.")


def told(names: Sequence[str]) -> str:
    """Return cards as the room hears of them. One with no name is only counted."""
    unseen = names.count("")
    some = [] if not unseen else ["a card"] if unseen == 1 else [plural(unseen, "card")]
    return listing([*counted(filter(None, names)), *some], most=12) or "nothing"

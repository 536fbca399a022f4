"""One move being carried out: the basic things that can happen in it, and their reports."""

from collections import Counter, deque
from collections.abc import Iterable, Sequence
from itertools import count
from operator import attrgetter
from typing import NamedTuple

from referee import Seat, Table, Turn
from smite2.card_types import MAX_LEVEL
from smite2.effects import Trigger, Triggered, rules_text
from smite2.naming import counted, tagged, times
from smite2.pool import pool_of
from smite2.selectors import Keyword, Voice, naming_nobody, naming_players
from smite2.state import Building, InPlay, Options, State, Unit, other
from smite2.stats import Stats, keywords_of, stats_of

by_age = attrgetter("id")


class Queued(NamedTuple):
    """An effect that has been triggered and waits to happen."""

    effect: Triggered
    source: InPlay
    seat: Seat
    involved: Sequence[Unit]
    """The unit that was chosen as the target, or the attackers."""


class Action:
    def __init__(self, table: Table[Options], state: State, turn: Turn) -> None:
        self.names = table.names
        self.creator = table.creator
        self.options = table.options
        self.pool = pool_of(table.cards)
        self.board = state.board
        self.piles = state.piles
        self.turn = turn
        self.say = turn.say
        self.queue: deque[Queued] = deque()
        self.side_effects: list[str] = []
        """What keywords did, which is told after the blow that set them off."""
        self._causes: dict[str, str] = {}
        """The words for a card as a cause, where they are more than its name."""

    @property
    def is_over(self) -> bool:
        return self.board.phase == "over"

    def stats(self, units: Iterable[Unit]) -> dict[int, Stats]:
        return stats_of(self.pool, self.board, units)

    def name(self, unit: Unit, *, dead: bool = False) -> str:
        """Return the unit's name, adding its owner or `#tag` to tell it from same-named units."""
        name = unit.card if dead else tagged(self.board, unit)
        for enemy in self.board.players[other(unit.owner)].units:
            if enemy.card == unit.card:
                return f"{self.names[unit.owner]}'s {name}"
        return name

    def introduce(self, card: str, words: str) -> None:
        """Say that a card is played. What it does at once is told in the same sentence."""
        self.say(f"{words}.")
        self._causes[card] = words

    def report(self, source: str, who: str, what: str, now: str = "") -> None:
        """Report one result of a card's effect."""
        latest = self.turn.reports[-1].cause.removesuffix(".") if self.turn.reports else ""
        self.turn.report(latest if latest == self._causes.get(source) else source, who, what, now)

    def report_units(
        self, source: str, units: Iterable[Unit], what: str, *, dead: bool = False
    ) -> None:
        for name, number in Counter(self.name(unit, dead=dead) for unit in units).items():
            self.report(source, times(name, number), what)

    def report_health(self, source: str, units: Sequence[Unit], what: str) -> None:
        stats = self.stats(units).values()
        alike = Counter(
            (self.name(unit, dead=not own.hp), f"HP {own.hp}/{own.max_hp}")
            for unit, own in zip(units, stats, strict=True)
        )
        for (name, health), number in alike.items():
            self.report(source, times(name, number), what, health)

    def keywords(self, unit: Unit) -> tuple[Keyword, ...]:
        return keywords_of(self.pool, self.board, unit)

    def trigger(
        self,
        when: Trigger,
        source: InPlay,
        seat: Seat,
        involved: Sequence[Unit] = (),
        cause: InPlay | None = None,
    ) -> None:
        """Queue the source card's effects for an event, which may be about a card, its `cause`."""
        if isinstance(source, Unit) and source.is_silenced:
            return
        for effect in self.pool.triggered[when].get(source.card, ()):
            if cause is None or self.pool.fits(cause.card, effect.about):
                self.queue.append(Queued(effect, source, seat, involved))

    def trigger_all(self, when: Trigger, seat: Seat, cause: InPlay | None = None) -> None:
        """Queue the `when` effects of the seat's cards in play and the location, oldest first."""
        listeners = self.pool.triggered[when]
        sources = [source for source in self.board.effect_sources(seat) if source.card in listeners]
        for source in sorted(sources, key=by_age):
            if source is not cause:
                self.trigger(when, source, seat, [cause] if isinstance(cause, Unit) else (), cause)

    def hurt(self, unit: Unit, amount: int, sources: Sequence[InPlay]) -> int:
        """Deal damage to a unit from these cards together, and return how much of it counted."""
        if not amount:
            return 0
        if unit.keywords and unit.use_up("shield"):
            self.side_effects.append(f"{self.name(unit)}'s shield takes it, and breaks.")
            return 0
        unit.damage += amount
        strikers = [source for source in sources if isinstance(source, Unit)]
        if any("deathtouch" in self.keywords(striker) for striker in strikers):
            unit.damage += self.stats([unit])[unit.id].hp
            self.side_effects.append(f"Deathtouch finishes {self.name(unit)}.")
        self.trigger("damaged", unit, unit.owner)
        for striker in strikers:
            self.trigger("damages", striker, striker.owner, [unit], unit)
        if self.pool.triggered["kills"] and not self.stats([unit])[unit.id].hp:
            for striker in strikers:
                self.trigger("kills", striker, striker.owner, cause=unit)
        return amount

    def steal_life(self, source: InPlay, dealt: int) -> None:
        """Heal the active structure of a source's owner by its damage, if it has lifesteal."""
        if isinstance(source, Unit) and "lifesteal" in self.keywords(source):
            structure = self.board.players[source.owner].active_structure
            if healed := min(dealt, structure.max_hp - structure.hp):
                structure.hp += healed
                target = f"{self.structure_name(structure)} by {healed}{hp_left(structure)}"
                self.side_effects.append(f"Lifesteal heals {target}.")

    def note_attack(self, attacker: Unit) -> None:
        """Have a unit rest after its attack, unless windfury gives it another."""
        attacker.use_up("stealth")
        if "windfury" in self.keywords(attacker) and not attacker.has_struck:
            attacker.has_struck = True
        else:
            attacker.resting = "attacked"

    def room_for(self, seat: Seat) -> int:
        return max(0, self.options.board - len(self.board.players[seat].units))

    def hand_over(self, unit: Unit) -> None:
        """Move a unit to the other side as it is. It cannot attack in the turn that it arrives."""
        self.board.players[unit.owner].units.remove(unit)
        taken = self.add_unit(other(unit.owner), unit.card)
        taken.damage, taken.extra_atk, taken.extra_hp = unit.damage, unit.extra_atk, unit.extra_hp
        taken.keywords, taken.boons, taken.is_silenced = unit.keywords, unit.boons, unit.is_silenced

    def return_to_hand(self, unit: Unit) -> None:
        """Take a unit out of play, with no death. A token just vanishes."""
        self.board.players[unit.owner].units.remove(unit)
        if unit.card in self.pool.playable:
            self.piles[unit.owner].hand.append(unit.card)
            self.turn.show_hand(unit.owner)

    def draw(self, seat: Seat, wanted: int = 1) -> list[str]:
        piles = self.piles[seat]
        drawn = [piles.deck.pop() for _ in range(min(wanted, len(piles.deck)))]
        if drawn:
            piles.hand += drawn
            self.turn.irreversible()
        return drawn

    def draw_extra(self, seat: Seat, wanted: int = 1) -> str:
        """Draw extra cards and tell the player which; return text such as `draws 2`."""
        if drawn := self.draw(seat, wanted):
            self.turn.tell(seat, f"You draw {counted(drawn)}.")
            return f"draws {len(drawn)}"
        return "has no card to draw"

    def discard(self, seat: Seat, wanted: int) -> str:
        """Discard cards at random from a hand; return text such as `discards Thor`."""
        hand = self.piles[seat].hand
        lost = self.turn.rng.sample(hand, min(wanted, len(hand)))
        for card in lost:
            hand.remove(card)
        self.board.players[seat].discards += lost
        self.turn.show_hand(seat)
        return f"discards {counted(lost) or 'nothing'}"

    def level_up(self, seat: Seat, levels: int = 1) -> str:
        """Raise the player's level, up to the limit; return text such as `reaches level 3`."""
        player = self.board.players[seat]
        verb = "stays at" if player.level == MAX_LEVEL else "reaches"
        player.level = min(MAX_LEVEL, player.level + levels)
        return f"{verb} level {player.level}"

    def add_unit(self, seat: Seat, card: str) -> Unit:
        units = self.board.players[seat].units
        taken = {unit.tag for unit in units if unit.card == card}
        tag = next(tag for tag in count(1) if tag not in taken)
        keywords = self.pool.units[card].keywords
        units.append(Unit(card, seat, self.board.new_id(), tag, resting="new", keywords=keywords))
        return units[-1]

    def turn_over_location(self, seat: Seat) -> None:
        old, card = self.board.location, self.piles[seat].locations.pop()
        self.board.location = InPlay(card, seat, self.board.new_id())
        if old:
            self.piles[old.owner].locations.append(old.card)
            self.turn.rng.shuffle(self.piles[old.owner].locations)
        self.turn.tally(seat, "location", card)
        location = self.pool.locations[card]
        text = f"{location.text(naming_nobody())} {location.reminder()}".strip()
        self.say(f"{self.names[seat]} turns over {card}, for both players. {text}".strip())
        for listener in (seat, other(seat)) if old else ():
            self.trigger_all("location-changes", listener)

    def damage_structure(self, structure: Building, amount: int) -> None:
        structure.hp = max(0, structure.hp - amount)
        if structure.hp < structure.lowest_hp:
            structure.lowest_hp = structure.hp
            self.board.last_lively_turn = self.board.turn

    def destroy_structure(self, structure: Building) -> None:
        """Level up the destroyer and let the owner draw, or end the match if the Titan fell."""
        owner, destroyer = structure.owner, other(structure.owner)
        self.turn.tally(destroyer, "structure destroyed", structure.card)
        if structure is self.board.players[owner].titan:
            self.board.phase, self.board.winner = "over", destroyer
            return
        self.say(f"{structure.card} falls!")
        gains = (destroyer, self.level_up(destroyer)), (owner, self.draw_extra(owner))
        self.say(f"{', '.join(f'{self.names[seat]} {gain}' for seat, gain in gains)}.")
        following = self.board.players[owner].active_structure
        powers = rules_text(self.pool.cards[following.card].effects, self.voice(owner))
        weakness = ", and one hit on it wins" if following.max_hp == 1 else ""
        self.say(f"{following.card} is next{weakness}. {powers}".strip())
        if reminder := self.pool.cards[following.card].reminder():
            self.say(reminder)
        self.trigger("dies", structure, owner)

    def voice(self, owner: Seat) -> Voice:
        """Return wording for card text that names the players in place of "you" and "enemy"."""
        return naming_players(self.names[owner], self.names[other(owner)])

    def structure_name(self, structure: Building) -> str:
        return f"{self.names[structure.owner]}'s {structure.card}"


def hp_left(structure: Building) -> str:
    """Return `: HP 7/10`, or nothing for a structure that one hit destroys."""
    return f": HP {structure.hp}/{structure.max_hp}" if structure.max_hp > 1 else ""

"""A stored match joined with its game and its decoded state. It stores and says nothing."""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from random import Random
from typing import Any

import msgspec

from referee.core.contract.cards import Cards
from referee.core.contract.game import Move, Outcome, Prompt, Table, Timer, Turn, supplies
from referee.core.grammar.domains.domain import Scope
from referee.core.grammar.parser import scope_of
from referee.core.grammar.syntax import Form
from referee.core.match import prompts
from referee.core.match.hidden_options import has_hidden_options
from referee.core.match.record import Entry, Match, Undo
from referee.core.match.rulebook import Rulebook
from referee.core.values.errors import Refusal
from referee.core.values.messages import Person
from referee.core.values.records import Seat


def commitment(seed: bytes) -> str:
    """The SHA-256 of the seed as it is shown, in hex, so that `sha256sum` can check it."""
    return hashlib.sha256(seed.hex().encode()).hexdigest()


class LiveMatch:
    """A step changes `state`, and becomes the match's snapshot only once it is whole.

    After a `Refusal` the state is as before. After any other error, throw this object away.
    """

    def __init__(self, match: Match, rulebook: Rulebook, cards: Cards) -> None:
        self.match = match
        self.rulebook = rulebook
        self.grammar = rulebook.grammar
        self.cards = cards
        self.new_entries: list[Entry] = []
        self.turns: list[Turn] = []
        self._secret_forms: dict[Form, bool] = {}
        self.update_table()
        self.state: Any = None
        self.status: Sequence[Prompt] | Outcome = ()
        if match.snapshot:
            self._restore(match.snapshot)
            if match.version != rulebook.info.version:
                match.version, match.snapshot = rulebook.info.version, rulebook.encode(self.state)
                match.undo = None
        self.prompts_before = self.prompts

    def update_table(self) -> None:
        """Give the game the players as they are now."""
        players = self.match.players
        table = Table(
            names=tuple(player.name for player in players),
            sides=tuple(player.side for player in players),
            options=msgspec.convert(self.match.options, self.rulebook.info.options),
            cards=self.cards,
            creator=self.match.creator,
        )
        self.game = self.rulebook.game(table)

    def rename(self, seat: Seat, person: Person) -> None:
        player = self.match.players[seat]
        player.person, player.name = person, self.match.name_for(person.name, seat)
        self.update_table()

    @property
    def title(self) -> str:
        return f"{self.rulebook.info.title} match {self.match.id}"

    @property
    def most_players(self) -> int:
        return self.match.conditions.players or self.rulebook.info.seats[1]

    @property
    def fewest_players(self) -> int:
        return sum(self.match.conditions.teams) or self.rulebook.info.seats[0]

    @property
    def prompts(self) -> Sequence[Prompt]:
        over = self.match.stage != "playing" or isinstance(self.status, Outcome)
        return () if over else self.status  # type: ignore[return-value]

    @property
    def timer(self) -> Timer | None:
        over = self.match.stage != "playing" or isinstance(self.status, Outcome)
        return None if over else self.game.timer(self.state)

    def prompt_for(self, seat: Seat) -> Prompt | None:
        """All that the seat is asked, as one prompt."""
        return prompts.merged(self.prompts, seat)

    def required_of(self, seat: Seat) -> Prompt | None:
        return prompts.required(self.prompts, seat)

    def contenders(self) -> list[Seat]:
        """The seats that have neither left nor lost."""
        seats = (seat for seat, player in enumerate(self.match.players) if not player.left)
        return [seat for seat in seats if not self.game.is_out(self.state, seat)]

    def scope(self, seat: Seat) -> Scope:
        return scope_of(self.game, self.state, seat)

    def is_secret(self, form: Form) -> bool:
        """Return whether a kind of move can name hidden things, and so is answered in private."""
        if form.secret or not self.rulebook.has_secrets:
            return form.secret
        if form not in self._secret_forms:
            self._secret_forms[form] = has_hidden_options(self.game, self.state, form)
        return self._secret_forms[form]

    def rng(self, stream: str, *, hidden: bool = False) -> Random:
        """Chance for the next entry. Nothing about it needs storing, and a replay is exact. What
        the room sees of it does not depend on how many hidden moves there have been."""
        match = self.match
        step = f"hidden {match.entries}" if hidden else match.entries - match.silent_entries
        return Random(match.seed + f"/{stream}/{step}".encode())

    def start(self, seed: bytes) -> None:
        match = self.match
        match.seed, match.commitment = seed, commitment(seed)
        match.version, match.stage, match.expires = self.rulebook.info.version, "playing", None
        self.update_table()
        turn = self._turn(match.creator)
        self.state = self.game.setup(turn)
        self._record(Entry("start", turn.seat), turn)

    def play(self, seat: Seat, move: Move, *, timeout: bool = False) -> None:
        before = self.match.snapshot
        entry = Entry("timeout" if timeout else "move", seat, self.rulebook.encode(move))
        prompt = self.required_of(seat) if timeout else prompts.opening(self.prompts, seat, move)
        if prompt:
            entry.optional, entry.hidden = prompt.optional, prompt.hidden
            entry.preparing = prompt.preparing
        if entry.hidden:
            with suppress(Refusal):  # A default need not be a move that could be typed.
                entry.written = self.grammar.write(move, self.scope(seat))
        turn = self._step(entry, lambda turn: self.game.apply(self.state, move, turn))
        if turn.reversible and not timeout and not self.match.has_hidden_prompts:
            self.match.undo = Undo(seat, before)

    def time_up(self) -> None:
        self._step(Entry("timer", 0), lambda turn: self.game.time_up(self.state, turn))
        self.match.timer = None

    def join(self, announcement: str) -> None:
        """Of the player who has just been given the last seat."""

        def come(turn: Turn) -> None:
            turn.say(announcement)
            self.game.join(self.state, turn)

        self.update_table()
        self._step(Entry("join", len(self.match.players) - 1), come)

    def leave(self, seat: Seat, announcement: str) -> None:
        def go(turn: Turn) -> None:
            turn.say(announcement)
            if supplies(self.rulebook.game, "leave"):
                self.game.leave(self.state, turn)

        self._step(Entry("leave", seat), go)
        self.match.players[seat].left = True
        if not supplies(self.rulebook.game, "leave"):
            sides = self.game.table.sides
            others = [other for other, side in enumerate(sides) if side != sides[seat]]
            self.status = Outcome([others] if others else [])

    def undo(self, announcement: str) -> None:
        undo = self.match.undo
        if undo is None:
            raise Refusal("There is no move to undo.")
        self._restore(undo.snapshot)
        turn = self._turn(undo.seat)
        turn.say(announcement)
        turn.show_hand(undo.seat)
        self._record(Entry("undo", undo.seat), turn)

    def default_move(self, prompt: Prompt) -> Move:
        move = prompt.default or self.grammar.draw(
            prompt.moves, self.scope(prompt.seat), self.rng("timeout", hidden=prompt.hidden)
        )
        if move is None:
            raise RuntimeError(f"seat {prompt.seat} is asked for a move, but none is legal")
        return move

    def _turn(self, seat: Seat, *, hidden: bool = False) -> Turn:
        return Turn(seat, lambda: self.rng("game", hidden=hidden))

    def _step(self, entry: Entry, change: Callable[[Turn], None]) -> Turn:
        turn = self._turn(entry.seat, hidden=entry.hidden)
        try:
            change(turn)
        except Refusal:
            self._restore(self.match.snapshot)
            raise
        self._record(entry, turn)
        return turn

    def _record(self, entry: Entry, turn: Turn) -> None:
        match = self.match
        snapshot = self.rulebook.encode(self.state)
        # Reading it back proves that it will load, and makes a restart change nothing.
        self.state = self.rulebook.decode_state(snapshot, match.version)
        self.status = self.game.status(self.state)
        if not isinstance(self.status, Outcome) and not self.status and not self.timer:
            raise RuntimeError("status() gave neither a prompt nor an outcome, and no timer runs")
        match.snapshot, match.undo, self._secret_forms = snapshot, None, {}
        match.entries += 1
        entry.said = " ".join(turn.said)
        match.silent_entries += entry.hidden and not entry.said
        match.has_hidden_prompts |= any(prompt.hidden for prompt in self.prompts)
        self.new_entries.append(entry)
        self.turns.append(turn)

    def _restore(self, snapshot: bytes) -> None:
        self.state = self.rulebook.decode_state(snapshot, self.match.version)
        self.status = self.game.status(self.state)

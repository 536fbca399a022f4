"""A stored match joined with its game and its decoded state. It stores and says nothing."""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from random import Random
from typing import Any

import msgspec

from referee.core.contract.cards import Cards
from referee.core.contract.game import Move, Outcome, Prompt, Table, Timer, Turn, supplies
from referee.core.grammar.domains.domain import Scope
from referee.core.grammar.parser import scope_of
from referee.core.grammar.sentences.position import Position
from referee.core.grammar.syntax import Form
from referee.core.match import prompts
from referee.core.match.by_hand import Aside, Note
from referee.core.match.clocks import Clock, Clocks, Owner
from referee.core.match.hidden_options import has_hidden_options, public_options
from referee.core.match.record import Entry, Match, Play, Player, Undo
from referee.core.match.rulebook import Rulebook
from referee.core.values.documents import Document
from referee.core.values.errors import Refusal
from referee.core.values.messages import Person
from referee.core.values.records import Seat

SHOWN_OF_HASH = 32
"""How many digits of the seed's hash the room is told."""


def commitment(seed: bytes) -> str:
    """Return the SHA-256 of the seed as it is shown, in hex, so that `sha256sum` can check it."""
    return hashlib.sha256(seed.hex().encode()).hexdigest()


_LONGEST_WAIT = 600
"""The seconds for which a match waits for one player's server in all, unless a move has longer."""


class LiveMatch:
    """A match that can be played. A step changes `state`, and is snapshotted once it is whole.

    After a `Refusal` the state is as before. After any other error, throw this object away.
    """

    def __init__(
        self, match: Match, rulebook: Rulebook, cards: Cards, clocks: Clocks | None = None
    ) -> None:
        self.match = match
        self.clocks = clocks or Clocks()
        self.rulebook = rulebook
        self.grammar = rulebook.grammar
        self.cards = cards
        self.new_entries: list[Entry] = []
        self.turns: list[Turn] = []
        self._secret_forms: dict[Form, bool] = {}
        self.update_table()
        self.state: Any = None
        self.status: Sequence[Prompt] | Outcome = ()
        if (play := match.play).snapshot:
            self._restore(play.snapshot)
            if play.version != rulebook.info.version:
                play.version, play.snapshot = rulebook.info.version, rulebook.encode(self.state)
                play.undo = None
        self.prompts_before = self.prompts

    def update_table(self) -> None:
        """Rebuild `self.game` from the match's current players, options and cards."""
        players = self.match.players
        table = Table(
            names=tuple(player.name for player in players),
            sides=tuple(player.side for player in players),
            options=msgspec.convert(self.match.terms.options, self.rulebook.info.options),
            cards=self.cards,
            creator=self.match.lobby.creator,
            brought=tuple(player.score for player in players),
        )
        self.game = self.rulebook.game(table)

    def rename(self, seat: Seat, person: Person) -> None:
        player = self.match.players[seat]
        player.person, player.name = person, self.match.name_for(person.name, seat)
        self.update_table()

    def reseat(self, seat: Seat, successor: Player) -> None:
        """Replace a seat's player, keeping the team, and mark its prompts as unannounced."""
        match = self.match
        successor.name = match.name_for(successor.name, seat)
        successor.team, successor.score = match.players[seat].team, match.players[seat].score
        match.players[seat], match.play.undo = successor, None
        self.update_table()
        self.status = self.game.status(self.state)
        self.prompts_before = [prompt for prompt in self.prompts if prompt.seat != seat]

    def keep_edits(self) -> None:
        """Snapshot a state that was changed from outside the rules, as a test may do."""
        self.match.play.snapshot, self.match.play.undo = self.rulebook.encode(self.state), None
        self.status = self.game.status(self.state)

    def mark_told(self) -> None:
        """Note that everything so far has been announced."""
        self.turns, self.prompts_before = [], self.prompts

    @property
    def title(self) -> str:
        return f"{self.rulebook.info.title} match {self.match.id}"

    @property
    def most_players(self) -> int:
        return self.match.terms.conditions.players or self.rulebook.info.seats[1]

    @property
    def fewest_players(self) -> int:
        return sum(self.match.terms.conditions.teams) or self.rulebook.info.seats[0]

    @property
    def prompts(self) -> Sequence[Prompt]:
        over = self.match.stage != "playing" or isinstance(self.status, Outcome)
        return () if over else self.status  # type: ignore[return-value]

    @property
    def timer(self) -> Timer | None:
        over = self.match.stage != "playing" or isinstance(self.status, Outcome)
        return None if over else self.game.timer(self.state)

    def prompt_for(self, seat: Seat) -> Prompt | None:
        """Return the seat's open prompts merged into one, or `None` if it has none."""
        return prompts.merged(self.prompts, seat)

    def required_of(self, seat: Seat) -> Prompt | None:
        return prompts.required(self.prompts, seat)

    def contenders(self) -> list[Seat]:
        """Return the seats that have neither left nor lost."""
        seats = (seat for seat, player in enumerate(self.match.players) if not player.left)
        return [seat for seat in seats if not self.game.is_out(self.state, seat)]

    def has_new(self, kind: str) -> bool:
        """Return whether a step of this kind has been taken since the match was last saved."""
        return any(entry.kind == kind for entry in self.new_entries)

    def answers_by(self, seat: Seat, *, hidden: bool) -> int:
        """Count a seat's unsaved answers to required prompts: the hidden or the public ones."""
        answers = (entry for entry in self.new_entries if entry.is_move and not entry.optional)
        return sum((entry.seat, entry.hidden) == (seat, hidden) for entry in answers)

    def active_clocks(self) -> list[tuple[Owner, Clock]]:
        """Return each clock with its owner, except a paused game timer or a finished vote's."""
        idle = {"vote": self.match.vote is None, "timer": self.match.paused}
        return [(o, c) for o, c in self.clocks.of.items() if isinstance(o, int) or not idle[o]]

    def held_clocks(self) -> list[tuple[Owner, Clock]]:
        return [(owner, clock) for owner, clock in self.active_clocks() if clock.held is not None]

    def has_waited_enough(self, seat: Seat) -> bool:
        """Return whether the match has waited for a player's server for as long as it must."""
        wait, one_move = self.clocks.waits.get(seat), self.match.terms.time.seconds or 0
        return wait is not None and wait.seconds >= max(_LONGEST_WAIT, one_move)

    def is_stranded(self, seat: Seat) -> bool:
        """Return whether the room has been told that it need wait no longer for a player."""
        return self.clocks.is_waiting(seat) and self.clocks.waits[seat].told == 2

    def next_due(self) -> float | None:
        """Return the earliest deadline, warning or check, on the room's clock, or `None`."""
        times = [time for time in (self.clocks.closes_at, self.clocks.check_at) if time is not None]
        return min([*times, *(clock.alarm() for _, clock in self.active_clocks())], default=None)

    def scope(self, seat: Seat) -> Scope:
        return scope_of(self.game, self.state, seat)

    def position(self, scope: Scope, prompt: Prompt | None) -> Position:
        """Return what a seat's sentences are read against, given its scope and its prompt."""
        forms, public = (
            self.rulebook.sentences.lexicon.forms,
            partial(public_options, self.game, self.state, scope),
        )
        return Position(forms, scope, prompt, self.is_secret, public)

    def is_secret(self, form: Form) -> bool:
        """Return whether a kind of move can name hidden things, and so is answered in private."""
        if form.secret or not self.rulebook.has_secrets:
            return form.secret
        if form not in self._secret_forms:
            self._secret_forms[form] = has_hidden_options(self.game, self.state, form)
        return self._secret_forms[form]

    def rng(self, stream: str, *, hidden: bool = False) -> Random:
        """Return a random generator for the next log entry, seeded so that a replay is exact.

        What the room sees of it does not depend on how many hidden moves there have been.
        """
        play = self.match.play
        step = f"hidden {play.entries}" if hidden else play.heard_entries
        return Random(play.seed + f"/{stream}/{step}".encode())

    def start(self, seed: bytes) -> None:
        match = self.match
        match.play = Play(seed, commitment(seed), self.rulebook.info.version)
        match.stage = "playing"
        self.update_table()
        turn = self._turn(match.lobby.creator)
        self.state = self.game.setup(turn)
        self._record(Entry("start", turn.seat), turn)

    def play(self, seat: Seat, move: Move, *, timeout: bool = False) -> None:
        before = self.match.play.snapshot
        entry = Entry("timeout" if timeout else "move", seat, self.rulebook.encode(move))
        prompt = self.required_of(seat) if timeout else prompts.opening(self.prompts, seat, move)
        if prompt:
            entry.optional, entry.hidden = prompt.optional, prompt.hidden
            entry.preparing = prompt.preparing
        if entry.hidden:
            with suppress(Refusal):  # A default need not be a move that could be typed.
                entry.written = self.grammar.write(move, self.scope(seat))
        turn = self._step(entry, lambda turn: self.game.apply(self.state, move, turn))
        if turn.reversible and not timeout and not self.match.play.has_hidden_prompts:
            self.match.play.undo = Undo(seat, before)

    def is_idle_guess(self, seat: Seat, move: Move) -> bool:
        """Return whether a move is optional text with no verb that would change and say nothing."""
        prompt = prompts.opening(self.prompts, seat, move)
        if not (prompt and prompt.optional and self.grammar.forms[type(move)].is_bare_text):
            return False
        after, turn = self.rulebook.copy(self.state), Turn(seat)
        try:
            self.game.apply(after, move, turn)
        except Refusal:
            return False
        has_acted = turn.reports or turn.told or turn.hands or not turn.reversible
        return not has_acted and after == self.state

    def time_up(self) -> None:
        self._step(Entry("timer", 0), lambda turn: self.game.time_up(self.state, turn))

    def join(self, announcement: str) -> None:
        """Add the newest player to the running game, and log the join with `announcement`."""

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
            if len({sides[other] for other in others}) > 1:
                self.status = Outcome(winners=others)
            else:
                self.status = Outcome([others] if others else [])

    def undo(self, announcement: str) -> None:
        undo = self.match.play.undo
        if undo is None:
            raise Refusal("There is no move to undo.")
        self._restore(undo.snapshot)
        turn = self._turn(undo.seat)
        turn.say(announcement)
        turn.show_hand(undo.seat)
        self._record(Entry("undo", undo.seat), turn)

    @property
    def is_by_hand(self) -> bool:
        """Whether players may make adjustments."""
        is_manual = self.rulebook.info.manual or self.match.terms.conditions.is_manual
        return is_manual or bool(self.cards.by_hand)

    def adjust(self, seat: Seat, adjustment: Move) -> None:
        """Apply an adjustment. Raise `Refusal` if its fields or the game do not allow it."""
        before, words = self.match.play.snapshot, self.public_words(seat, adjustment)

        def apply(turn: Turn) -> None:
            turn.say(f"{self.match.players[seat].name} adjusts{words}.")
            self.game.adjust(self.state, adjustment, turn)

        self._step(Entry("adjust", seat, self.rulebook.encode(adjustment)), apply)
        self.match.play.undo = Undo(seat, before, is_adjustment=True)

    def public_words(self, seat: Seat, adjustment: Move) -> str:
        """Return an adjustment's words after a colon, or nothing if they are secret."""
        grammar = self.rulebook.adjustments
        words = grammar.write(adjustment, self.scope(seat))
        return "" if self.is_secret(grammar.forms[type(adjustment)]) else f": {words}"

    def object(self, seat: Seat) -> None:
        undo, players = self.match.play.undo, self.match.players
        if undo is None or not undo.is_adjustment:
            raise Refusal("There is no adjustment to take back.")
        hands = {each: self._hand(each) for each in self.match.humans()}
        self._restore(undo.snapshot)
        turn = self._turn(seat)
        turn.say(f"{players[seat].name} objects: {players[undo.seat].name}'s adjustment is undone.")
        turn.hands += [each for each, hand in hands.items() if self._hand(each) != hand]
        self._record(Entry("object", seat), turn)

    def _hand(self, seat: Seat) -> Document:
        return self.game.hand(self.game.observe(self.state, seat), seat)

    def aside(self, seat: Seat, aside: Aside) -> None:
        """Log a roll, a flip or a note. An adjustment before it can still be objected to."""
        play, turn = self.match.play, self._turn(seat)
        undo = play.undo if play.undo and play.undo.is_adjustment else None
        turn.say(aside.told(self.match.players[seat].name, self.rng("dice")))
        if isinstance(aside, Note):
            if aside.text and aside.target in play.notes:
                turn.say(f'That replaces "{play.notes[aside.target]}".')
            notes = play.notes | {aside.target: aside.text}
            play.notes = {target: text for target, text in notes.items() if text}
        self._record(Entry("aside", seat, self.rulebook.encode(aside)), turn)
        play.undo = undo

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
            self._restore(self.match.play.snapshot)
            raise
        self._record(entry, turn)
        return turn

    def _record(self, entry: Entry, turn: Turn) -> None:
        play, snapshot = self.match.play, self.rulebook.encode(self.state)
        self._restore(snapshot)  # This proves that it will load, so a restart changes nothing.
        if not isinstance(self.status, Outcome) and not self.status and not self.timer:
            raise RuntimeError("status() gave neither a prompt nor an outcome, and no timer runs")
        play.snapshot, play.undo, self._secret_forms = snapshot, None, {}
        play.entries += 1
        entry.said = " ".join(turn.said)
        if entry.hidden and not entry.said:
            play.silent_entries += 1
        play.has_hidden_prompts |= any(prompt.hidden for prompt in self.prompts)
        self.new_entries.append(entry)
        self.turns.append(turn)

    def _restore(self, snapshot: bytes) -> None:
        self.state = self.rulebook.decode_state(snapshot, self.match.play.version)
        self.status = self.game.status(self.state)

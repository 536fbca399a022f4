"""Plays seeded random matches of a game, and holds it to its contract at every move."""

import math
import re
import warnings
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import chain, cycle, islice
from numbers import Real
from pathlib import Path
from random import Random
from typing import Any, get_args

from msgspec.structs import replace

from referee.computer import search
from referee.computer.selfplay import Endless, SelfPlay, table_for
from referee.core.contract.game import AnyGame, Move, Outcome, Prompt, Timer, Turn, Window, supplies
from referee.core.grammar.domains.any_text import Text
from referee.core.grammar.domains.by_name import ByName
from referee.core.grammar.domains.domain import Field
from referee.core.grammar.parser import scope_of
from referee.core.match import prompts
from referee.core.match.errands import Question
from referee.core.match.record import Level
from referee.core.match.rulebook import Rulebook
from referee.core.values.documents import plain
from referee.core.values.errors import Refusal
from referee.core.values.records import Seat
from referee.loading.plugins import Plugins, shadowed_verbs
from referee.testing.table import rulebook_of

Watcher = Callable[[Any, Any, Any, Any], None]
Steerer = Callable[[Any, Prompt, Random], Move | None]

_THOROUGH_EVERY = 10  # Moves; the checks that are slow are made this often.
_MOST_TRIED = 40
_COMPUTER_MOVES = 6
_MOVES_BY_HAND = 200
_WORLDS_TRIED = 5


class GameFault(AssertionError):
    """A game's breach of its contract. The message says how, and where to see it again."""


def check_game(
    game: type[AnyGame],
    *,
    matches: int = 20,
    seed: int = 0,
    players: int | None = None,
    teams: int = 0,
    options: str = "",
    cards: Iterable[Path | str] = (),
    watch: Watcher | None = None,
    steer: Steerer | None = None,
) -> None:
    """Play matches with random moves and timeouts. Raise `GameFault` unless all of these hold.

    - it ends, unless it is manual, and every prompt that is not optional has a legal move;
    - the moves on offer, the default, and those that computer players choose, apply;
    - a move, printed, reads back as itself, and each kind's example is read as that kind;
    - a twin that is restored from its snapshot after every move stays equal;
    - what `imagine` makes up changes nothing that the viewer sees, and a view that is not open
      does not hold the whole state;
    - a player can leave or join, if the game has those methods, and with open seating can move;
    - a window waits for all who are asked in it, and lasting scores are given for every seat;
    - neither what the room hears nor what it waits for tells who has a hidden prompt.

    `watch(game, before, move, after)` is called after every move, for the game's own invariants.
    `steer(state, prompt, rng)` gives the move to play, or `None` for a random one.
    """
    rulebook = rulebook_of(game, cards)
    table = table_for(rulebook, players, teams, options)
    for note in shadowed_verbs(rulebook, Plugins().commands()):
        warnings.warn(note, stacklevel=2)
    checker = _Checker(rulebook, watch, steer)
    for number in range(seed, seed + matches):
        play = SelfPlay(rulebook, table, number)
        try:
            checker.check_match(play)
        except (GameFault, Endless) as fault:
            advice = ". If only random play never ends, give steer=" if play.is_too_long else ""
            where = f"seed={number}, matches=1: move {play.moves}"
            raise GameFault(f"{fault} ({where}){advice}") from fault
        except Exception as error:
            error.add_note(f"check_game: seed={number}, matches=1: move {play.moves}")
            raise
    checker.examples.conclude()
    checker.secrets.conclude()


class _Checker:
    def __init__(self, rulebook: Rulebook, watch: Watcher | None, steer: Steerer | None) -> None:
        self._rulebook, self._watch, self._steer = rulebook, watch, steer
        self.examples, self.secrets = _Examples(rulebook), _Secrets(rulebook)
        self._levels: list[Level] = [*islice(cycle(get_args(Level)), _COMPUTER_MOVES)]

    def check_match(self, play: SelfPlay) -> None:
        rulebook, game = self._rulebook, play.game
        twin = rulebook.copy(play.state)
        if isinstance(game.status(twin), Prompt):
            raise GameFault("status() gives a Prompt by itself: put it in a list")
        for step in play.steps(hurried=True):
            if rulebook.info.manual and play.moves > _MOVES_BY_HAND:
                return
            _check_window(play)
            if isinstance(step, Timer):
                seat, move, text = 0, None, f"the end of {step.name}"
            elif move := self._checked_move(play, step):
                seat, text = step.seat, _check_round_trip(play, step, move)
            else:
                continue
            before, luck = twin, play.choices.random()
            twin = rulebook.copy(before)
            # A new Game too, as after a restart: anything that the old one kept to itself is lost.
            twin_said = _apply(rulebook.game(game.table), twin, seat, move, luck, text)
            said = _apply(game, play.state, seat, move, luck, text)
            twin = rulebook.copy(twin)
            if twin != play.state or twin_said != said:
                raise GameFault(f'after "{text}", a match restored from its snapshot differs')
            if move:
                self.secrets.try_wait(play, before, seat, move, luck)
            if move and self._watch:
                self._watch(game, before, move, play.state)
        seats = range(len(game.table.names))
        named = [*chain(*play.outcome.ranks), *(play.outcome.winners or ())]
        if not all(seat in seats for seat in named):
            raise GameFault(f"the outcome names {named}, and the seats are 0 to {seats[-1]}")
        scores = play.outcome.scores
        if (scores is None) != (rulebook.info.starting_score is None):
            raise GameFault("an outcome has scores if, and only if, the game has a starting_score")
        if scores is not None and len(scores) != len(seats):
            raise GameFault(f"the outcome has {len(scores)} scores for {len(seats)} seats")

    def _checked_move(self, play: SelfPlay, prompt: Prompt) -> Move | None:
        """Pick a move for the prompt and run the checks due. `None` skips an optional prompt."""
        move = self._steer(play.state, prompt, play.choices) if self._steer else None
        move = move or play.random_move(prompt)
        if move is None and not prompt.optional:
            raise GameFault(f"seat {prompt.seat} is asked for a move, but none is legal")
        if play.moves % _THOROUGH_EVERY == 1:
            _check_offers(play, prompt)
            self.examples.try_on(play)
            self.secrets.try_views(play, prompt.seat)
            self._check_computer(play, prompt)
            _check_documents(play, prompt.seat)
            _check_comings_and_goings(play, prompt.seat)
        if move and prompt.hidden:
            self.secrets.try_hidden_move(play, prompt, move)
        return move

    def _check_computer(self, play: SelfPlay, prompt: Prompt) -> None:
        """Check that `evaluate` gives a number and, a few times only, that computer moves apply."""
        game, seat = play.game, prompt.seat
        view = game.observe(play.state, seat)
        if supplies(type(game), "evaluate"):
            worth = game.evaluate(view, seat)
            if not isinstance(worth, Real) or math.isnan(worth):
                raise GameFault(f"evaluate() gives {worth!r}, and computer players need a number")
        if self._levels and not (prompt.preparing or self._rulebook.info.manual):
            level, before = self._levels.pop(), self._rulebook.copy(play.state)
            question = Question(type(game), game.table, view, prompt, level, Random(0))
            move = search.choose(question, timed=False)
            if play.state != before:
                raise GameFault("imagine() or evaluate() changes the view that it is given")
            if move:
                _apply(game, before, seat, move, 0, f"a computer player's {move}")


def _apply(
    game: AnyGame, state: Any, seat: Seat, move: Move | None, luck: float, text: str
) -> list[str]:
    """Apply a move, or end the timer if there is none, and return what the game said."""
    turn = Turn(seat, lambda: Random(luck))
    try:
        if move is None:
            game.time_up(state, turn)
        else:
            game.apply(state, move, turn)
    except Refusal as refusal:
        what = f'"{text}" is offered, but apply()' if move else f"at {text}, time_up()"
        raise GameFault(f"{what} refuses it: {refusal}") from refusal
    return turn.said


def _check_round_trip(play: SelfPlay, prompt: Prompt, move: Move) -> str:
    grammar, scope = play.rulebook.grammar, scope_of(play.game, play.state, prompt.seat)
    try:
        text = grammar.write(move, scope)
    except Refusal as refusal:
        raise GameFault(f"{move} is not a legal move: {refusal}") from refusal
    line = grammar.scan(text)
    reading = line and grammar.read(line, scope, prompt.moves)
    if not reading or reading.move != move:
        found = (reading.move or reading.refusal) if reading else "conversation"
        raise GameFault(f'{move} is printed as "{text}", which reads back as: {found}')
    return text


def _check_documents(play: SelfPlay, seat: Seat) -> None:
    game = play.game
    sheet = game.render(game.observe(play.state, None))
    hand = game.hand(game.observe(play.state, seat), seat)
    for method, document in [("render", sheet), ("hand", hand)]:
        if isinstance(document, str):
            raise GameFault(f"{method}() gives a string by itself: put it in a list")
        plain(document)


def _check_comings_and_goings(play: SelfPlay, seat: Seat) -> None:
    rulebook, table = play.rulebook, play.game.table
    if supplies(rulebook.game, "leave"):
        state = rulebook.copy(play.state)
        play.game.leave(state, Turn(seat))
        status = play.game.status(rulebook.copy(state))
        if not isinstance(status, Outcome) and prompts.required(status, seat):
            raise GameFault(f"after leave(), seat {seat} is still asked for a move")
    if supplies(rulebook.game, "join") and len(table.names) < rulebook.info.seats[1]:
        larger = replace(table, names=(*table.names, "zoe"), sides=(*table.sides, "zoe"))
        larger = replace(larger, brought=rulebook.brought_by_newcomers(len(larger.names)))
        game, state, newcomer = rulebook.game(larger), rulebook.copy(play.state), len(table.names)
        with suppress(Refusal):
            game.join(state, Turn(newcomer))
            status = game.status(rulebook.copy(state))
            is_asked = isinstance(status, Outcome) or any(p.seat == newcomer for p in status)
            if rulebook.info.open_seating and not is_asked:
                raise GameFault("with open seating, join() must refuse or give the newcomer a move")
            game.hand(game.observe(state, newcomer), newcomer)
            game.render(game.observe(state, None))


def _check_window(play: SelfPlay) -> None:
    """Raise `GameFault` if a window could close on the passes of others while a seat is asked."""
    window, asked = play.game.timer(play.state), play.game.status(play.state)
    if not isinstance(window, Window) or isinstance(asked, Outcome):
        return
    after = play.rulebook.copy(play.state)
    play.game.time_up(after, Turn(0))
    later = play.game.status(after)
    if isinstance(later, Outcome):
        return
    for prompt in asked:
        if prompt.optional and prompt not in later and prompt.seat not in window.seats:
            raise GameFault(f"seat {prompt.seat} may answer {window.name}: add it to its seats")


def _check_offers(play: SelfPlay, prompt: Prompt) -> None:
    grammar, scope = play.rulebook.grammar, scope_of(play.game, play.state, prompt.seat)
    offers = [m for kind in prompt.moves for m in grammar.forms[kind].moves(scope, play.choices)]
    tried = play.choices.sample(offers, min(len(offers), _MOST_TRIED))
    if prompt.default:
        tried.append(prompt.default)
    for move in tried:
        _apply(play.game, play.rulebook.copy(play.state), prompt.seat, move, 0, repr(move))


class _Examples:
    """Checks that each move's example is at some point read as that move, and never raises.

    In a game with no cards to know a name by, an example whose names hang on the deal is excused.
    So are those of a manual game, whose cards are a designer's.
    """

    def __init__(self, rulebook: Rulebook) -> None:
        self._grammar = rulebook.grammar
        forms = () if rulebook.info.manual else rulebook.grammar.forms.values()
        self._unread = {
            f.move: None for f in forms if rulebook.cards.keys or not any(map(_varies, f.fields))
        }

    def try_on(self, play: SelfPlay) -> None:
        seat = play.choices.randrange(len(play.game.table.names))
        scope = scope_of(play.game, play.state, seat)
        for kind in self._grammar.forms:
            line = self._grammar.scan(kind.example)
            reading = line and self._grammar.read(line, scope, [kind])
            if reading and reading.form.move is kind and reading.doubts.is_well_formed:
                self._unread.pop(kind, None)

    def conclude(self) -> None:
        if kind := next(iter(self._unread), None):
            raise GameFault(f'the example "{kind.example}" is never read as a {kind.__name__}')


def _varies(field: Field) -> bool:
    return isinstance(field.domain, ByName | Text) and bool(field.domain.needs)


class _Secrets:
    """Checks that a game keeps its secrets.

    What `imagine` makes up is, by the game's own word, what a viewer must not learn. So is who has
    a hidden prompt.
    """

    def __init__(self, rulebook: Rulebook) -> None:
        self._can_imagine = rulebook.has_secrets and supplies(rulebook.game, "imagine")
        self._ever_differed = False

    def try_views(self, play: SelfPlay, on_turn: Seat) -> None:
        if not self._can_imagine:
            return
        game = play.game
        for seat in (on_turn, None):
            view = game.observe(play.state, seat)
            imagined = play.rulebook.copy(game.imagine(view, play.choices))
            self._ever_differed |= imagined != play.state
            who = "the room" if seat is None else f"seat {seat}"
            if game.observe(imagined, seat) != view:
                raise GameFault(f"the view of {who} leaks something that imagine() changes")
            if _status(game, imagined, seat) != _status(game, play.state, seat):
                raise GameFault(f"status() leaks something that is hidden from {who}")
            if game.timer(imagined) != game.timer(play.state):
                raise GameFault(f"timer() leaks something that is hidden from {who}")

    def try_hidden_move(self, play: SelfPlay, prompt: Prompt, move: Move) -> None:
        """Raise `GameFault` if a hidden move's announcement reveals more than the public view."""
        game, name = play.game, play.game.table.names[prompt.seat]
        said, after = _heard(play, play.state, prompt.seat, move)
        is_named = re.search(rf"\b{re.escape(name)}\b", said)
        if is_named and _shown(game, after) == _shown(game, play.state):
            raise GameFault(f'after a hidden move by {name}, the room hears who it was: "{said}"')
        if not self._can_imagine:
            return
        world = play.rulebook.copy(game.imagine(game.observe(play.state, None), play.choices))
        if isinstance(status := game.status(world), Outcome):
            return
        for other in status:
            if not other.hidden or type(move) not in other.moves:
                continue
            scope = scope_of(game, world, other.seat)
            if rival := play.rulebook.grammar.draw([type(move)], scope, play.choices):
                rival_said, rival_after = _heard(play, world, other.seat, rival)
                looks_alike = game.observe(rival_after, None) == game.observe(after, None)
                is_over = any(isinstance(game.status(s), Outcome) for s in (after, rival_after))
                if looks_alike and not is_over and rival_said != said:
                    raise GameFault(
                        f'what the room hears depends on a hidden move: "{said}" or "{rival_said}"'
                        ". If it is meant to be known, put it in the room's view"
                    )

    def try_wait(self, play: SelfPlay, before: Any, seat: Seat, move: Move, luck: float) -> None:
        """Raise `GameFault` if play waits after a move only because someone has a hidden answer."""
        game, status = play.game, play.game.status(play.state)
        if (
            not self._can_imagine
            or isinstance(status, Outcome)
            or not any(p.hidden for p in status)
        ):
            return
        said = _apply(game, play.rulebook.copy(before), seat, move, luck, repr(move))
        for number in range(_WORLDS_TRIED):
            world = play.rulebook.copy(game.imagine(game.observe(before, seat), Random(number)))
            turn = Turn(seat, lambda: Random(luck))
            with suppress(Refusal):
                game.apply(world, move, turn)
                if isinstance(other := game.status(world), Outcome):
                    continue
                shorter = min(len(said), len(turn.said))
                is_alike = said[:shorter] == turn.said[:shorter]
                has_no_secret = not any(prompt.hidden for prompt in other)
                if is_alike and has_no_secret and _waits(game, world) != _waits(game, play.state):
                    raise GameFault(
                        "play waits only when there is a hidden prompt, which gives that away. "
                        "Open a Window whether or not anyone can answer"
                    )

    def conclude(self) -> None:
        if self._can_imagine and not self._ever_differed:
            raise GameFault("views leak the whole state: if nothing is hidden, use OpenGame")


def _heard(play: SelfPlay, state: Any, seat: Seat, move: Move) -> tuple[str, Any]:
    after, turn = play.rulebook.copy(state), Turn(seat, lambda: Random(0))
    play.game.apply(after, move, turn)
    return " ".join(turn.said), after


def _shown(game: AnyGame, state: Any) -> object:
    view = game.observe(state, None)
    return plain(game.render(view)), game.stage(view), _waits(game, state)


def _waits(game: AnyGame, state: Any) -> object:
    return game.timer(state), _status(game, state, None)


def _status(game: AnyGame, state: Any, seat: Seat | None) -> object:
    status = game.status(state)
    if isinstance(status, Outcome):
        return status
    known = (prompt for prompt in status if not prompt.hidden or prompt.seat == seat)
    return [(p.seat, list(p.moves), p.text, p.closed, p.optional, p.hidden) for p in known]

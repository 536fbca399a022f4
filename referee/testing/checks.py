"""Plays seeded random matches of a game, and holds it to its contract at every move."""

from collections.abc import Callable, Iterable
from pathlib import Path
from random import Random
from typing import Any

from referee.computer.selfplay import Endless, SelfPlay, table_for
from referee.core.contract.game import AnyGame, Move, Outcome, Prompt, Turn, supplies
from referee.core.grammar.parser import scope_of
from referee.core.match.rulebook import Rulebook
from referee.core.values.documents import plain
from referee.core.values.errors import Refusal
from referee.core.values.records import Seat
from referee.testing.table import rulebook_of

Watcher = Callable[[Any, Any, Any, Any], None]

_THOROUGH_EVERY = 10  # Moves; the checks that are slow are made this often.
_MOST_TRIED = 40


class GameFault(AssertionError):
    """A game has broken its contract. The message says how, and where to see it again."""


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
) -> None:
    """Raises `GameFault` unless, in every match:

    - it ends, and every prompt has a legal move;
    - the moves on offer, and the default, apply;
    - a move, printed, reads back as itself, and each kind's example is read as that kind;
    - a twin that is restored from its snapshot after every move stays equal;
    - what `imagine` makes up changes nothing that the viewer sees, and a view that is not open
      does not hold the whole state.

    `watch(game, before, move, after)` is called after every move, for the game's own invariants.
    """
    rulebook = rulebook_of(game, cards)
    table = table_for(rulebook, players, teams, options)
    examples = _Examples(rulebook)
    hides = _Secrets(rulebook)
    for number in range(seed, seed + matches):
        play = SelfPlay(rulebook, table, number)
        try:
            _check_match(play, examples, hides, watch)
        except (GameFault, Endless) as fault:
            raise GameFault(f"{fault} (seed={number}, matches=1: move {play.moves})") from fault
        except Exception as error:
            error.add_note(f"check_game: seed={number}, matches=1: move {play.moves}")
            raise
    examples.conclude()
    hides.conclude()


def _check_match(
    play: SelfPlay, examples: "_Examples", hides: "_Secrets", watch: Watcher | None
) -> None:
    rulebook, game = play.rulebook, play.game
    twin = rulebook.copy(play.state)
    for prompt in play.prompts():
        move = play.random_move(prompt)
        if move is None:
            raise GameFault(f"seat {prompt.seat} is asked for a move, but none is legal")
        text = _check_round_trip(play, prompt, move)
        if play.moves % _THOROUGH_EVERY == 1:
            _check_offers(play, prompt)
            examples.try_on(play)
            hides.try_on(play, prompt.seat)
            plain(game.render(game.observe(play.state, None)))
        before, luck = twin, play.choices.random()
        twin = rulebook.copy(before)
        # A new Game too, as after a restart: anything that the old one kept to itself is lost.
        twin_said = _apply(rulebook.game(game.table), twin, prompt.seat, move, luck, text)
        said = _apply(game, play.state, prompt.seat, move, luck, text)
        twin = rulebook.copy(twin)
        if twin != play.state or twin_said != said:
            raise GameFault(f'after "{text}", a match restored from its snapshot differs')
        if watch:
            watch(game, before, move, play.state)


def _apply(game: AnyGame, state: Any, seat: Seat, move: Move, luck: float, text: str) -> list[str]:
    turn = Turn(seat, lambda: Random(luck))
    try:
        game.apply(state, move, turn)
    except Refusal as refusal:
        raise GameFault(f'"{text}" is offered, but apply() refuses it: {refusal}') from refusal
    return turn.said


def _check_round_trip(play: SelfPlay, prompt: Prompt, move: Move) -> str:
    grammar, scope = play.rulebook.grammar, scope_of(play.game, play.state, prompt.seat)
    text = grammar.write(move, scope)
    line = grammar.scan(text)
    reading = line and grammar.read(line, scope, prompt.moves)
    if not reading or reading.move != move:
        found = (reading.move or reading.refusal) if reading else "conversation"
        raise GameFault(f'{move} is printed as "{text}", which reads back as: {found}')
    return text


def _check_offers(play: SelfPlay, prompt: Prompt) -> None:
    grammar, scope = play.rulebook.grammar, scope_of(play.game, play.state, prompt.seat)
    offers = [m for kind in prompt.moves for m in grammar.forms[kind].moves(scope, play.choices)]
    tried = play.choices.sample(offers, min(len(offers), _MOST_TRIED))
    for move in [*tried, *filter(None, [prompt.default])]:
        _apply(play.game, play.rulebook.copy(play.state), prompt.seat, move, 0, repr(move))


class _Examples:
    """Each example must be read as its own kind of move at some point, and never raise."""

    def __init__(self, rulebook: Rulebook) -> None:
        self._grammar = rulebook.grammar
        self._unread = dict.fromkeys(rulebook.info.moves)

    def try_on(self, play: SelfPlay) -> None:
        seat = play.choices.randrange(len(play.game.table.names))
        scope = scope_of(play.game, play.state, seat)
        for kind in self._grammar.forms:
            line = self._grammar.scan(kind.example)
            reading = line and self._grammar.read(line, scope, [kind])
            if reading and reading.form.move is kind and reading.doubts.is_well_formed:
                self._unread.pop(kind, None)

    def conclude(self) -> None:
        for kind in self._unread:
            raise GameFault(f'the example "{kind.example}" is never read as a {kind.__name__}')


class _Secrets:
    """What `imagine` makes up is, by the game's own word, what a viewer must not learn."""

    def __init__(self, rulebook: Rulebook) -> None:
        self._applies = rulebook.has_secrets and supplies(rulebook.game, "imagine")
        self._ever_differed = False

    def try_on(self, play: SelfPlay, on_turn: Seat) -> None:
        game = play.game
        for seat in (on_turn, None) if self._applies else ():
            view = game.observe(play.state, seat)
            imagined = play.rulebook.copy(game.imagine(view, play.choices))
            self._ever_differed |= imagined != play.state
            who = "the room" if seat is None else f"seat {seat}"
            if game.observe(imagined, seat) != view:
                raise GameFault(f"the view of {who} leaks something that imagine() changes")
            if _public(game.status(imagined)) != _public(game.status(play.state)):
                raise GameFault(f"status() leaks something that is hidden from {who}")

    def conclude(self) -> None:
        if self._applies and not self._ever_differed:
            raise GameFault("views leak the whole state: if nothing is hidden, use OpenGame")


def _public(status: Iterable[Prompt] | Outcome) -> object:
    if isinstance(status, Outcome):
        return status
    return [(prompt.seat, list(prompt.moves), prompt.text, prompt.closed) for prompt in status]

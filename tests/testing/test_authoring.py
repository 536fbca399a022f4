"""A mistake in a game is reported in its author's terms, on loading or by `check_game`."""

from dataclasses import replace
from typing import Annotated

import msgspec
import pytest

from referee import Between, Game, Move, OneOf, Option, Prompt, Record, Refusal, hookimpl
from referee.loading.plugins import Plugins
from referee.testing import GameFault, check_game
from referee.testing.table import ChatTable
from tests.harness.games import Add, Count, Race

AMOUNT = Annotated[int, Between(1, 3)]


def variant(base=Race, **changes):
    return type("Mine", (base,), {"info": replace(base.info, **changes)})


def move(fields=(("amount", AMOUNT),), **attributes):
    namespace = {"syntax": "add {amount}", "example": "add 2", **attributes}
    return msgspec.defstruct("Add", fields, bases=(Move,), namespace=namespace)


class Loose(msgspec.Struct):
    total: int = 0


class HoldsLoose(Record):
    parts: list[Loose | None]


class NoDefault(Record):
    size: int


@pytest.mark.parametrize(
    ("game", "report"),
    [
        (variant(moves=[move(syntax="add {amuont}")]), "no such field. Did you mean amount?"),
        (variant(moves=[move(syntax="add")]), "no {amount} in its syntax"),
        (variant(moves=[move(syntax="add [{amount}]")]), "needs a default"),
        (variant(moves=[move(syntax="add [{amount}")]), "unmatched ["),
        (variant(moves=[move(example="")]), 'needs `example = "..."`'),
        (variant(moves=[move(example="take 2")]), "does not fit its syntax, add AMOUNT"),
        (variant(moves=[move([("amount", int)])]), "no domain for amount"),
        (
            variant(moves=[move([("amount", Annotated[int, Between(1, lambda state: 3)])])]),
            "asks for `state`, but it can only ask for view, seat or table",
        ),
        (variant(moves=[]), "needs a list of its Move classes"),
        (variant(name="My Game"), "lower-case"),
        (variant(seats=2), "the fewest and the most"),
        (variant(state=HoldsLoose), "stores Loose, which must derive from Record"),
        (variant(options=NoDefault), "option size, which needs a default"),
        (type("Mine", (Game,), {"info": Race.info}), "derive it from OpenGame"),
        (type("Mine", (Game,), {}), "needs `info = GameInfo(...)`"),
        ("race", "must return subclasses of Game"),
    ],
)
def test_a_faulty_declaration_is_reported_and_skipped(game, report):
    class Plugin:
        @hookimpl
        def referee_games(self):
            return [game, variant(name="sound")]

    plugins = Plugins(Plugin())
    assert list(plugins.games()) == ["sound"]
    (failure,) = plugins.failures.values()
    assert report in failure


class Endless(Race):
    def status(self, state):
        return [Prompt(0, [Add])]


class Stuck(Race):
    info = replace(Race.info, moves=[move([("amount", Annotated[int, Between(1, 0)])])])

    def status(self, state):
        return [Prompt(0, self.info.moves)]


class RefusesWhatItOffers(Race):
    def apply(self, state, move, turn):
        if move.amount == 3:
            raise Refusal("Not three.")
        super().apply(state, move, turn)


def with_move(kind):
    class Mine(Race):
        info = replace(Race.info, moves=[kind])

        def status(self, state):
            return super().status(state) if state.total >= 10 else [Prompt(state.on_turn, [kind])]

    return Mine


NAMESAKES = Annotated[int, OneOf([Option(1, "some"), Option(2, "some")])]


class Remembers(Race):
    moves_made = 0

    def apply(self, state, move, turn):
        self.moves_made += 1
        super().apply(state, Add(min(3, self.moves_made)), turn)


class Secretive(Game):
    """The total is hidden."""

    info, setup, apply, status, render = Race.info, Race.setup, Race.apply, Race.status, Race.render

    def observe(self, state, seat):
        return Count(10 if state.total >= 10 else 0, state.on_turn)

    def imagine(self, view, rng):
        return Count(view.total or rng.randrange(10), view.on_turn)


class LeaksInItsView(Secretive):
    def observe(self, state, seat):
        return Count(state.total, state.on_turn)

    def imagine(self, view, rng):
        return Count(rng.randrange(10), view.on_turn)


class LeaksInItsPrompt(Secretive):
    def status(self, state):
        status = Race.status(self, state)
        return status if state.total >= 10 else [Prompt(state.on_turn, [Add], f"at {state.total}")]


class HidesNothing(LeaksInItsView):
    def imagine(self, view, rng):
        return view


@pytest.mark.parametrize("game", [Race, Secretive])
def test_a_sound_game_passes(game):
    check_game(game)


@pytest.mark.parametrize(
    ("game", "fault"),
    [
        (Endless, "has not ended"),
        (Stuck, "none is legal"),
        (RefusesWhatItOffers, "is offered, but apply.. refuses it"),
        (with_move(move([("amount", NAMESAKES)], example="add some")), "reads back as"),
        (with_move(move(example="add lots")), '"add lots" is never read'),
        (Remembers, "restored from its snapshot differs"),
        (LeaksInItsView, "leaks something that imagine.. changes"),
        (LeaksInItsPrompt, "status.. leaks"),
        (HidesNothing, "views leak the whole state"),
    ],
)
def test_each_check_fails_on_a_game_that_breaks_it(game, fault):
    with pytest.raises(GameFault, match=fault):
        check_game(game)


def test_play_goes_by_what_happened_and_not_by_what_is_said():
    class Teasing(Race):
        def apply(self, state, move, turn):
            super().apply(state, move, turn)
            turn.say("Stopped at move 2.")

    table = ChatTable(Teasing)
    table.start("alice", "bob")
    table.play("alice", "add 1")
    with pytest.raises(AssertionError, match="was not played"):
        table.play("bob", "add 1; add 1")

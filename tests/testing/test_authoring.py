"""A mistake in a game is reported in its author's terms, on loading or by `check_game`."""

from dataclasses import replace
from typing import Annotated

import msgspec
import pytest

from referee import (
    Between,
    Game,
    Move,
    OneOf,
    Option,
    Outcome,
    Prompt,
    Record,
    Refusal,
    Timer,
    hookimpl,
)
from referee.loading.plugins import Plugins
from referee.testing import GameFault, check_game
from referee.testing.table import ChatTable
from tests.harness.games import Add, Count, Race
from tests.harness.toys import Cheer, Cheering, Creeping, Spy, example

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


class TimerTellsTheTotal(Secretive):
    def timer(self, state):
        return Timer(f"after {state.total}", 30)

    def time_up(self, state, turn):
        pass


class TimerRefuses(Creeping):
    def time_up(self, state, turn):
        raise Refusal("Not yet.")


class TimerRemembers(Creeping):
    ends = 0

    def time_up(self, state, turn):
        self.ends += 1
        state.total += self.ends


class WaitsForNothing(Race):
    def status(self, state):
        return [] if state.total else super().status(state)


class RefusesACheer(Cheering):
    def apply(self, state, move, turn):
        if isinstance(move, Cheer):
            raise Refusal("Hush.")
        super().apply(state, move, turn)


class NamesTheSpy(Spy):
    def apply(self, state, move, turn):
        super().apply(state, move, turn)
        turn.say(f"{self.table.names[turn.seat]} has moved.")


class CountsTheWolves(example("werewolf").Werewolf):
    def apply(self, state, move, turn):
        super().apply(state, move, turn)
        if state.is_night:
            turn.say(f"A sound comes from house {turn.seat}.")


class ForgetsToHide(example("werewolf").Werewolf):
    def _night_prompts(self, state, seat):
        prompts = super()._night_prompts(state, seat)
        return (msgspec.structs.replace(prompt, hidden=False) for prompt in prompts)


class JudgesInWords(Race):
    def evaluate(self, view, seat):
        return "good"


class ImaginesInPlace(Race):
    def imagine(self, view, rng):
        view.total += 1
        return view


class WonByAStranger(Race):
    def status(self, state):
        return Outcome(winners=[7]) if state.total >= 10 else super().status(state)


class KeepsALeaver(Race):
    def leave(self, state, turn):
        pass


class HandsOverAString(Race):
    def hand(self, view, seat):
        return "You hold nothing."


class AsksWithoutAList(Race):
    def status(self, state):
        return Prompt(0, [Add])


def test_a_join_that_raises_is_found():
    class Closed(Race):
        def join(self, state, turn):
            raise KeyError(turn.seat)

    with pytest.raises(KeyError):
        check_game(Closed)


@pytest.mark.parametrize("game", [Creeping, Cheering, Spy])
def test_a_sound_game_with_timers_or_other_prompts_passes(game):
    check_game(game)


@pytest.mark.parametrize(
    ("game", "fault"),
    [
        (TimerTellsTheTotal, "timer.. leaks"),
        (TimerRefuses, "at the end of the tide, time_up.. refuses"),
        (TimerRemembers, 'after "the end of the tide", a match restored'),
        (WaitsForNothing, "neither a prompt nor an outcome, and no timer"),
        (RefusesACheer, "is offered, but apply.. refuses it: Hush"),
        (NamesTheSpy, "the room hears who it was"),
        (CountsTheWolves, "what the room hears depends on a hidden move"),
        (ForgetsToHide, "status.. leaks"),
        (KeepsALeaver, "after leave.., seat 0 is still asked"),
        (HandsOverAString, "hand.. gives a string by itself"),
        (AsksWithoutAList, "put it in a list"),
        (JudgesInWords, "computer players need a number"),
        (ImaginesInPlace, "changes the view that it is given"),
        (WonByAStranger, r"the outcome names \[7\]"),
    ],
)
def test_each_check_of_timers_secrets_and_computers_can_fail(game, fault):
    with pytest.raises(GameFault, match=fault):
        check_game(game)


class Combination(Race):
    """Only a run of twelve threes ends it."""

    def status(self, state):
        return Outcome([[0]]) if state.total == 36 else [Prompt(0, [Add])]

    def apply(self, state, move, turn):
        state.total = state.total + 3 if move.amount == 3 else 0


def test_an_author_can_steer_a_game_that_random_play_never_ends():
    with pytest.raises(GameFault, match="give steer="):
        check_game(Combination, matches=1)
    check_game(Combination, steer=lambda state, prompt, rng: Add(3))


def test_a_field_named_move_is_reported():
    with pytest.raises(Exception, match="cannot call a field move"):
        move([("move", AMOUNT)])


def test_a_verb_that_a_command_shadows_is_reported():
    game = with_move(move(syntax="draw {amount}", example="draw 2"))
    with pytest.warns(UserWarning, match="begins with draw, but !draw is a command"):
        check_game(game)


def test_a_move_with_two_words_of_its_own_is_not_shadowed(recwarn):
    game = with_move(move(syntax="draw cards {amount}", example="draw cards 2"))
    check_game(game)
    table = ChatTable(game)
    table.start("alice", "bob")
    table.play("alice", "!draw cards 2")
    assert "offers a draw" in table.say("bob", "!draw")
    assert not [each for each in recwarn if each.category is UserWarning]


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

"""Response windows, open seating and scores that last, each with its check."""

from dataclasses import replace as with_changes

import pytest
from msgspec.structs import replace

from referee import Game, GameInfo, Move, OpenGame, Outcome, Prompt, Record, Timer, Window
from referee.core.replay import replay
from referee.core.values.errors import DeclarationError
from referee.testing import ChatTable, GameFault, check_game
from referee.testing.table import rulebook_of
from tests.harness.hall import OTHER, Hall


class Court(Record):
    coins: list[int]
    claimant: int | None = None
    claims: int = 0
    on_turn: int = 0
    challengers: list[int] = []
    gone: list[int] = []


class Claim(Move):
    """Claim a coin."""

    syntax = example = "tax"


class Block(Move):
    """Claim it for yourself instead."""

    syntax = example = "block"


class Challenge(Move):
    """Share in the coin once the window closes."""

    syntax = example = "doubt"


class Bluff(OpenGame[Court]):
    info = GameInfo("bluff", "Bluff", Court, [Claim, Block, Challenge], seats=(2, 4))

    def setup(self, turn):
        return Court([0] * len(self.table.names))

    def others(self, state):
        return [s for s in range(len(state.coins)) if s not in (state.claimant, *state.challengers)]

    def status(self, state):
        if max(state.coins) >= 3:
            return Outcome.by_scores(dict(enumerate(state.coins)))
        if state.claimant is None:
            return [Prompt(state.on_turn, [Claim])]
        kinds = [Challenge, Block] if state.claims % 2 else [Challenge]
        return [Prompt(seat, kinds, optional=True) for seat in self.others(state)]

    def timer(self, state):
        if state.claimant is None:
            return None
        return Window(f"claim {state.claims}", 20, self.others(state))

    def apply(self, state, move, turn):
        if isinstance(move, Challenge):
            state.challengers.append(turn.seat)
        else:
            state.claimant, state.claims = turn.seat, state.claims + 1
        turn.say(f"{self.table.names[turn.seat]}: {move.syntax}.")

    def time_up(self, state, turn):
        for seat in (state.claimant, *state.challengers):
            state.coins[seat] += 1
        state.claimant, state.challengers = None, []
        state.on_turn = (state.on_turn + 1) % len(state.coins)
        turn.say("It stands.")

    def evaluate(self, view, seat):
        return view.coins[seat] - sum(view.coins) / 10

    def render(self, view):
        return [str(view.coins)]


@pytest.fixture
def table(chat_table):
    table = chat_table(Bluff, "alice", "bob", "carol")
    table.play("alice", "tax")
    return table


def test_a_window_closes_once_all_have_passed_even_across_a_restart(table):
    assert table.say("bob", "pass") == "bob passes. Waiting for carol."
    assert table.say("bob", "pass") == table.say("alice", "pass") == ""
    table.restart()
    assert "It stands." in table.say("carol", "I pass")
    assert table.state.coins == [1, 0, 0]


def test_a_window_closes_when_its_time_is_up(table):
    assert table.wait(19) == ""
    assert "It stands." in table.wait(1)


def test_a_pass_counts_only_in_its_own_window(table):
    table.say("carol", "pass")
    table.play("bob", "block")
    table.wait(2)
    assert "Waiting for carol" in table.say("alice", "pass")


@pytest.mark.parametrize("answer", ["doubt", "pass"])
def test_a_late_answer_does_not_land_in_the_next_window(table, answer):
    table.wait(5)
    table.play("bob", "block")
    table.wait(1)
    assert "too late for claim 1" in table.say("carol", answer)
    assert table.state.challengers == []
    assert "too late" not in table.say("carol", answer)


def test_an_answer_counts_once_its_writer_can_have_read_the_window(table):
    table.play("bob", "block")
    table.wait(2)
    table.play("carol", "doubt")


def test_a_computer_gives_an_answer_that_pays_off_only_at_the_close():
    table = ChatTable(Bluff)
    for line in ("!new bluff", "!bot", "!start"):
        table.say("alice", line)
    said = table.play("alice", "tax")
    assert "Robo: doubt" in said or "Robo: block" in said


def test_a_window_does_not_wait_for_a_computer_with_no_answer():
    class Content(Bluff):
        def evaluate(self, view, seat):
            return -view.coins[seat]

    table = ChatTable(Content)
    for line in ("!new bluff", "!bot", "!start"):
        table.say("alice", line)
    assert "It stands." in table.play("alice", "tax")


def test_check_game_finds_a_window_that_leaves_out_a_seat():
    class Hasty(Bluff):
        def timer(self, state):
            window = super().timer(state)
            return window and replace(window, seats=window.seats[:1])

    check_game(Bluff, players=3)
    with pytest.raises(GameFault, match="add it to its seats"):
        check_game(Hasty, players=3)


class Field(Record):
    has_trap: bool | None
    raids: int = 0
    is_raided: bool = False


class Trapped(Game[Field, Field]):
    """Seat 0 raids, and seat 1 may have a trap. Play waits only if it has."""

    info = GameInfo("trap", "Trap", Field, [Claim, Block])

    def setup(self, turn):
        return Field(turn.rng.random() < 0.5)

    def status(self, state):
        if state.is_raided and state.has_trap:
            return [Prompt(1, [Block], hidden=True)]
        return Outcome([[0]]) if state.raids > 3 else [Prompt(0, [Claim])]

    def apply(self, state, move, turn):
        state.is_raided, state.raids = isinstance(move, Claim), state.raids + 1

    def observe(self, state, seat):
        return state if seat == 1 else replace(state, has_trap=None)

    def imagine(self, view, rng):
        return replace(view, has_trap=rng.random() < 0.5) if view.has_trap is None else view

    def render(self, view):
        return []


def test_check_game_finds_a_wait_that_gives_a_trap_away():
    class Discreet(Trapped):
        def status(self, state):
            if state.is_raided:
                return [Prompt(1, [Block], optional=True, hidden=True)] if state.has_trap else []
            return super().status(state)

        def timer(self, state):
            return Window(f"raid {state.raids}", 10, [1]) if state.is_raided else None

        def time_up(self, state, turn):
            state.is_raided = False

    with pytest.raises(GameFault, match="gives that away"):
        check_game(Trapped)
    check_game(Discreet)


class Stakes(Bluff):
    info = with_changes(Bluff.info, starting_score=100)

    def status(self, state):
        if not state.gone:
            return super().status(state) if max(state.coins) < 3 else self.settled(state)
        return self.settled(state)

    def settled(self, state):
        gains = [-10 if seat in state.gone else coins for seat, coins in enumerate(state.coins)]
        outcome = Outcome.by_scores(dict(enumerate(gains)))
        return replace(outcome, scores=[*map(sum, zip(self.table.brought, gains, strict=True))])

    def leave(self, state, turn):
        state.gone.append(turn.seat)

    def setup(self, turn):
        turn.say(f"They bring {self.table.brought}.")
        return super().setup(turn)


def test_two_matches_at_once_both_count_and_each_replays_with_what_was_brought():
    hall = Hall(games={"bluff": rulebook_of(Stakes)})
    assert "(100, 100)" in hall.start("bluff")
    hall.start("bluff", room=OTHER)
    hall.say("alice", "!resign")
    hall.say("alice", "!resign", OTHER)
    assert "(80, 100)" in hall.start("bluff")
    hall.say("alice", "!cancel")
    hall.say("bob", "!yes")
    assert "score 80" in hall.say("alice", "!record")
    assert "(100, 100)" in next(replay(hall.store, hall.games, hall.store.match(2)))


def test_check_game_wants_scores_from_a_game_that_has_them():
    class Forgetful(Stakes):
        def settled(self, state):
            return Outcome()

    check_game(Stakes)
    with pytest.raises(GameFault, match="starting_score"):
        check_game(Forgetful)


def test_open_seating_needs_a_move_for_the_newcomer():
    class Doorless(Bluff):
        info = with_changes(Bluff.info, open_seating=True)

    class Unwelcoming(Doorless):
        def join(self, state, turn):
            pass

    with pytest.raises(DeclarationError, match="needs join"):
        check_game(Doorless)
    with pytest.raises(GameFault, match="give the newcomer a move"):
        check_game(Unwelcoming)


def test_a_plain_timer_takes_no_pass(chat_table):
    class Timed(Bluff):
        def timer(self, state):
            return None if state.claimant is None else Timer("a while", 20)

    table = chat_table(Timed, "alice", "bob")
    table.play("alice", "tax")
    assert table.say("bob", "pass") == ""

"""Two matches differ only in cards that alice never reveals. Nobody else may see a difference."""

from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from structlog.testing import capture_logs

from referee.testing import load_cards
from smite2 import Smite2
from smite2.card_types import Location, Playable
from smite2.pool import pool_of
from smite2.stats import costs
from tests.plugins.smite2.tables import ALICE, BOB, FIXTURES, choosing, scene

SHOWN = ["Grunt", "Squire", "Knight", "Oracle", "Zap"]
PLAYERS = ("alice", "bob")

POOL = pool_of(load_cards(Smite2, FIXTURES))
SECRET_CARDS = [
    n for n, card in POOL.cards.items() if isinstance(card, Playable) and n not in SHOWN
]
SECRET_PLACES = [n for n, card in POOL.cards.items() if isinstance(card, Location) and n != "Plain"]

secrets = st.tuples(
    st.lists(st.sampled_from(SECRET_CARDS), min_size=20, max_size=20),
    st.lists(st.sampled_from(SECRET_PLACES), min_size=4, max_size=4, unique=True),
).map(lambda parts: parts[0] + parts[1])


class Twins:
    def __init__(self, seed):
        options = "first=creator location=Plain mulligan=on clock=2m"
        self.tables = [choosing(options, seed=seed) for _ in range(2)]
        self.told_alice = [[], []]

    def each(self, act):
        """Do one thing at both tables, and require the same from them for all but alice."""
        overheard = []
        for number, table in enumerate(self.tables):
            with capture_logs() as logs:
                reply = act(table, number)
            private = dict(reply.private)
            is_told = bool(private.get("alice"))
            self.told_alice[number].append(private.pop("alice", ""))
            logged = [line for line in logs if line["log_level"] != "debug"]
            overheard.append((str(reply), private, logged, is_told))
        assert overheard[0] == overheard[1]

    def say(self, player, text):
        self.each(lambda table, _: table.say(player, text))

    def whisper(self, player, text):
        self.each(lambda table, _: table.whisper(player, text))

    def could_reveal(self, card):
        for table in self.tables:
            board, hand = table.state.board, table.state.piles[ALICE].hand
            cost = costs(POOL, board, ALICE, [card])[card]
            on_turn = (board.phase, board.on_turn) == ("play", ALICE)
            if on_turn and card in hand and cost <= board.attacker.budget:
                return True
        return False


def pry(twins, card, rng):
    """Lines that make the referee look at alice's hand, without playing from it."""
    lines = [f"play {card} on Titan", f"play {card}q", f"{card} attack tower", f"block {card}"]
    if not twins.could_reveal(card):
        lines += [f"play {card}", f"!play {card}", f"play {card}; end"]
        lines += [f"I summon my {card}", f"drop {card} then end", f"ugh, slam {card}", "play"]
        lines += [f"fling {card} at bob"]
    lines += [card, f"{card} pls", f"I could play {card}"]
    answers = ["no", "Titan", "no, I mean attack the fridge", "#2"]
    answers += [] if twins.could_reveal(card) else ["yes", "ok", card]
    for line in rng.sample(lines, 4):
        player = rng.choice(["alice", "alice", "bob"])
        if rng.random() < 0.3:
            twins.say("bob", "!pause")  # A vote, which takes any yes or no that no question does.
        twins.say(player, line)
        twins.say(player, rng.choice(answers))
        for who in PLAYERS:
            twins.say(who, "!resume")
    command = rng.choice(["!moves", "!hand", "!log", "!sheet", "!sheet alice", "!turn", "!decks"])
    twins.say("alice", command)
    rng.choice([twins.say, twins.whisper])(rng.choice(["bob", "carol"]), command)


def move_on(twins, rng):
    board = twins.tables[0].state.board
    if board.attackers:
        twins.say(PLAYERS[1 - board.on_turn], rng.choice(["no block", "block all"]))
    elif rng.random() < 0.1:
        twins.each(lambda table, _: table.wait(121))
    else:
        for card in rng.sample(SHOWN, 3):
            rng.choice([twins.say, twins.whisper])(PLAYERS[board.on_turn], f"play {card}")
        twins.say(PLAYERS[board.on_turn], rng.choice(["all attack tower", "end", "end"]))


@pytest.mark.slow
@settings(max_examples=8)
@given(st.tuples(secrets, secrets).filter(lambda two: two[0] != two[1]), st.integers(0, 999))
def test_nothing_that_others_see_depends_on_a_hidden_card(hidden, seed):
    play_twins(hidden, seed, rounds=20)


def test_nor_in_one_short_match():
    hidden = SECRET_CARDS[:20] + SECRET_PLACES[:4], SECRET_CARDS[-20:] + SECRET_PLACES[-4:]
    play_twins(hidden, seed=1, rounds=6)


def play_twins(hidden, seed, rounds):
    twins, rng = Twins(seed), Random(seed)
    lists = [", ".join([*SHOWN * 4, *cards, "Plain"]) for cards in hidden]
    twins.each(lambda table, number: table.whisper("alice", f"deck {lists[number]}, Grunt"))
    twins.each(lambda table, number: table.whisper("alice", f"deck {lists[number]}"))
    twins.whisper("bob", f"deck {', '.join(SHOWN * 8)}")
    twins.say("alice", rng.choice(["keep", "mulligan"]))
    twins.say("bob", "keep")
    assert twins.tables[0].state.piles[BOB] == twins.tables[1].state.piles[BOB]
    assert twins.tables[0].state.piles[ALICE] != twins.tables[1].state.piles[ALICE]

    for _ in range(rounds):
        hands = [card for table in twins.tables for card in table.state.piles[ALICE].hand]
        pry(twins, rng.choice([card for card in hands if card not in SHOWN] or SECRET_CARDS), rng)
        move_on(twins, rng)
    twins.say("bob", "!resign")
    twins.say("bob", "!log")
    assert any("Your hand" in told for told in twins.told_alice[0])


@pytest.mark.parametrize("line", ["I summon Zap", "Zap", "zap pls", "drop zap then end", "play"])
@pytest.mark.parametrize("answer", ["yes", "no", "ok", "no, Grunt attacks tower", "Titan"])
def test_nor_does_what_comes_of_a_question_that_only_the_holder_is_asked(line, answer):
    seen = []
    for hand in (["Zap"], ["Squire"]):
        table = scene(hand=hand, alice=["Grunt"], bob=["Grunt", "Knight"])
        table.say("bob", "!draw")
        replies = [table.say("alice", line), table.say("alice", answer)]
        seen.append([(str(reply), sorted(reply.private)) for reply in replies])
    assert seen[0] == seen[1]

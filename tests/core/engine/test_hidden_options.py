"""A move whose options come from a hand is secret, whether or not its author says so."""

from dataclasses import dataclass
from typing import Annotated

import pytest

from referee import Between, Game, GameInfo, Move, OneOf, Prompt, Record
from referee.testing import ChatTable


class Hands(Record):
    hands: list[list[str]]


class Side(Record):
    size: int
    hand: list[str] | None


class Nested(Record):
    seat: int | None
    sides: list[Side]

    def held(self):
        return self.sides[self.seat].hand

    def size(self):
        return self.sides[self.seat].size


@dataclass
class Flat:
    hand: list[str]
    count: int

    def held(self):
        return self.hand

    def size(self):
        return self.count


@dataclass
class Masked:
    hands: dict[int, list[str]]

    def held(self):
        return [card for hand in self.hands.values() for card in hand if card != "?"]

    def size(self):
        return len(self.hands[0])


def nested(state, seat):
    sides = (Side(len(h), h if s == seat else None) for s, h in enumerate(state.hands))
    return Nested(seat, list(sides))


def flat(state, seat):
    return Flat([] if seat is None else state.hands[seat], len(state.hands[0]))


def masked(state, seat):
    return Masked({s: h if s == seat else ["?"] * len(h) for s, h in enumerate(state.hands)})


class Play(Move):
    syntax, example = "play {card}", "play Shield Maiden"
    card: Annotated[str, OneOf(lambda view: [card for card in view.held() if card != "Curse"])]


class Bid(Move):
    syntax, example = "bid {amount}", "bid 1"
    amount: Annotated[int, Between(1, lambda view: view.size())]


def table_with(observe, hand, moves):
    class Duel(Game[Hands, object]):
        info = GameInfo("duel", "Duel", Hands, [Play, Bid])

        def setup(self, turn):
            return Hands([list(hand), ["Curse", "Curse"]])

        def status(self, state):
            return [Prompt(0, moves)]

        def observe(self, state, seat):
            return observe(state, seat)

        def apply(self, state, move, turn):
            turn.say("Done.")

        def render(self, view):
            return []

    table = ChatTable(Duel)
    return table, table.start("alice", "bob")


LINES = ["!turn", "!moves", "!moves play", "play Wolf 9", "play", "I play the Wolf 9", "!no"]


@pytest.mark.parametrize("observe", [nested, flat, masked])
def test_the_room_hears_the_same_whatever_the_hand_holds(observe):
    heard = []
    for hand in (["Shield Maiden", "Berserker"], ["Seer", "Curse"], ["Curse", "Curse"]):
        table, opening = table_with(observe, hand, [Play, Bid])
        heard.append([opening, *(table.say("alice", line) for line in LINES)])
    assert heard[0] == heard[1] == heard[2]


@pytest.mark.parametrize("observe", [nested, flat, masked])
def test_its_player_is_still_helped_in_private(observe):
    table, _ = table_with(observe, ["Shield Maiden", "Berserker"], [Play, Bid])
    assert "play Shield Maiden" in table.say("alice", "!moves").private["alice"]
    assert "Shield Maiden" in table.refuse("alice", "play Sheild Maiden").private["alice"]
    assert "Done" in table.play("alice", "yes")


@pytest.mark.parametrize("observe", [nested, flat, masked])
def test_a_move_that_uses_only_what_the_room_sees_stays_public(observe):
    table, opening = table_with(observe, ["Shield Maiden", "Berserker"], [Bid, Play])
    assert "Try: bid " in opening
    assert "2" in table.refuse("alice", "bid 3")

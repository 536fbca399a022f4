"""Joins each name with its owner, its tag and its count: `bob's 2 Archers`, `Archer#2`."""

from collections.abc import Sequence

from msgspec.structs import replace

from referee.core.grammar.sentences.english import EXCEPTIONS
from referee.core.grammar.sentences.position import Position
from referee.core.grammar.sentences.tokens import EVERY, Token
from referee.core.values.records import Seat

_ORDINALS = {"second": 2, "2 nd": 2, "third": 3, "3 rd": 3, "fourth": 4, "1 st": 1}
_MINE = ("my", "own", "my own", "our", "friendly")


class Mentions:
    """Joins tokens. Where a game has amounts, a number beside a name is no count or tag."""

    def __init__(self, position: Position, text: str) -> None:
        self._position, self._players = position, position.table.names
        self._has_counts = not any(words.amounts for words in position.forms)
        self._typed = [self._players[seat] for seat in position.people.named_in(text)]

    def joined(self, tokens: Sequence[Token]) -> list[Token]:
        done: list[Token] = []
        for token in tokens:
            if token.role == "self" and (named := [each for each in done if each.role == "name"]):
                token = replace(named[0], owners=frozenset([self._position.seat]))
            elif token.role == "name":
                token = self._with_what_precedes(self._as_typed(token), done)
            done.append(token)
            self._take_what_follows(done)
        return list(map(self._as_player, done))

    def _as_typed(self, name: Token) -> Token:
        """Narrow a name that fits several players, as `sam` fits sam_ too, to the one typed."""
        meant = next((each for each in self._typed if each in name.names), None)
        if meant is None or name.spelling != "whole":
            return name
        self._typed.remove(meant)
        others = set(self._players) - {meant}
        return replace(name, names=tuple(each for each in name.names if each not in others))

    def _with_what_precedes(self, name: Token, done: list[Token]) -> Token:
        tags = {option.tag for option in name.among(self._position.pieces)}
        while done:
            last, length = (done[-2], 2) if done[1:] and done[-1].text == "s" else (done[-1], 1)
            counter = next((t for t in reversed(done) if t.text not in ("of", "the")), last)
            is_possessive = length == 2 or last.is_plural or last.role == "owner"
            shared = tuple(each for each in last.names if each in name.names)
            if is_possessive and name.owners is None and (owners := self._seats(last)):
                name = replace(name, owners=owners)
            elif name.count == 1 and (count := self._count(counter, name)) is not None:
                name = replace(name, count=count, is_plural=name.is_plural and count != 1)
                length = done[::-1].index(counter) + 1
            elif last.role == "ordinal" and len(tags) > 1:
                name = replace(name, tag=_ORDINALS[last.text])
            elif shared and last.text != name.text and length == 1:  # As in `the Tier 2 tower`.
                name = replace(last if name.spelling == "part" else name, names=shared)
            else:
                break
            del done[-length:]
        return name

    def _count(self, token: Token, name: Token) -> int | None:
        if not self._has_counts or token.names or self._seats(name):
            return None
        return {"both": 2, "all": EVERY, "every": EVERY}.get(token.text, token.small_number or None)

    def _take_what_follows(self, done: list[Token]) -> None:
        last, before = done[-1], done[-2] if done[1:] else done[-1]
        number = 0 if last.names else last.small_number
        match [token.role for token in done[-3:]]:
            case [*_, "all", "name"] if before.text.endswith(EXCEPTIONS) and not before.names:
                done[-2:] = [replace(last, role="all", text=before.text)]
            case ["name", "and", "number"] if done[-3].tag and number:  # `Archer#1 and #2`
                done[-1] = replace(done[-3], tag=number)
            case [*_, "all", "glue"] if before.text.endswith(EXCEPTIONS):
                del done[-1]
            case [*_, "all", "number"] if not before.text.endswith(EXCEPTIONS):
                done[-2:] = [before if self._has_counts else last]  # `all 3 Archers`; `all 8 SP`
            case [*_, "number", "times"] if last.text == "times":
                done[-2:] = [last, before]
                self._take_what_follows(done)
            case ["name", "times", "number"] if number:
                done[-3:] = [replace(done[-3], count=number)]
            case [*_, "name", "number"] if number and self._has_counts and not self._seats(before):
                done[-2:] = [replace(before, tag=number)]

    def _seats(self, token: Token) -> frozenset[Seat]:
        """Return the seats that a player's whole name, or a word such as `my`, stands for."""
        sides, own = self._position.table.sides, self._position.seat
        if token.role == "owner":
            enemies = (seat for seat, side in enumerate(sides) if side != sides[own])
            return frozenset([own] if token.text in _MINE else enemies)
        named = (seat for seat, name in enumerate(self._players) if name in token.names)
        return frozenset(() if token.spelling == "part" else named)

    def _as_player(self, token: Token) -> Token:
        """Mark a token that names only a player as one. A thing's name goes before a player's."""
        things = tuple(name for name in token.names if self._position.is_a_thing(name))
        if things or not token.names:
            return replace(token, names=things)
        seats = self._seats(token)
        return replace(token, names=(), owners=seats) if seats else Token(token.text, "unknown")

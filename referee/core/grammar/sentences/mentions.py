"""Joins each name with its owner, its tag and its count: `bob's 2 Archers`, `Archer#2`."""

from collections.abc import Sequence

from msgspec.structs import replace

from referee.core.grammar.sentences.english import EXCEPTIONS, MINE, ORDINALS, Role
from referee.core.grammar.sentences.position import Position
from referee.core.grammar.sentences.tokens import EVERY, Token
from referee.core.values.records import Seat


class Mentions:
    """Joins tokens. Where a game has amounts, a number beside a name is no count or tag."""

    def __init__(self, position: Position) -> None:
        table, seat = position.table, position.seat
        self._position = position
        self._players = table.names
        self._mine = frozenset([seat])
        self._enemies = frozenset(s for s, it in enumerate(table.sides) if it != table.sides[seat])
        self._has_amounts = any(words.amounts for words in position.forms)

    def joined(self, tokens: Sequence[Token]) -> list[Token]:
        done: list[Token] = []
        for token in tokens:
            if token.role is Role.SELF:
                token = self._reflexive(token, done)
            elif token.role is Role.NAME:
                token = self._with_what_precedes(token, done)
            done.append(token)
            self._take_what_follows(done)
        return [self._as_player(token) for token in done]

    def spell(self, mention: Token) -> str:
        """Return one of what a mention names, in words that will be read as the same again."""
        if mention.role is not Role.NAME:
            return " ".join([mention.text, *mention.names[: mention.role is Role.ALL]])
        is_certain = len(set(mention.names)) == 1
        text = mention.names[0] if is_certain else mention.text
        if mention.owners == self._mine and mention.names:
            text = f"my {text}"
        elif mention.owners and mention.names:
            owner = self._players[min(mention.owners)]
            text = f"{owner}'s {text}" if len(mention.owners) == 1 else f"enemy {text}"
        return text if mention.tag is None else f"{text}#{mention.tag}"

    def _reflexive(self, token: Token, done: list[Token]) -> Token:
        first = next((each for each in done if each.role is Role.NAME), None)
        if first is None:
            return replace(token, role=Role.GLUE)
        return replace(first, owners=self._mine)

    def _with_what_precedes(self, name: Token, done: list[Token]) -> Token:
        while done:
            last, length = done[-1], 1
            if last.text == "s" and len(done) > 1 and self._seats(done[-2]):
                last, length = done[-2], 2
            is_possessive = length == 2 or last.is_plural or last.role is Role.OWNER
            shared = tuple(each for each in last.names if each in name.names)
            if is_possessive and name.owners is None and (owners := self._owners(last)):
                name = replace(name, owners=owners)
            elif name.count == 1 and (count := self._count(last, name)) is not None:
                name = replace(name, count=count, is_plural=name.is_plural and count != 1)
            elif last.role is Role.ORDINAL and name.tag is None and self._has_tags(name):
                name = replace(name, tag=ORDINALS[last.text])
            elif shared and last.text != name.text:  # As in `the Tier 2 tower`.
                name = replace(last, names=shared, is_part=last.is_part and name.is_part)
            elif not self._is_partitive(done):
                break
            del done[-length:]
        return name

    def _is_partitive(self, done: list[Token]) -> bool:
        """Return whether the tokens end as `2 of the` or `all the` do."""
        before = next((t for t in reversed(done) if t.text not in ("of", "the")), None)
        is_counted = before is not None and before.role in (Role.NUMBER, Role.ALL)
        return is_counted and before is not done[-1] and not self._has_amounts

    def _has_tags(self, name: Token) -> bool:
        return len({option.tag for option in name.among(self._position.pieces)}) > 1

    def _count(self, token: Token, name: Token) -> int | None:
        if self._has_amounts:
            return None
        if token.role is Role.ALL and not self._seats(name):
            return {"both": 2, "all": EVERY, "every": EVERY}.get(token.text)
        return int(token.text) if token.small_number and not token.names else None

    def _take_what_follows(self, done: list[Token]) -> None:
        match [token.role for token in done[-3:]]:
            case [*_, Role.ALL, last] if done[-2].text.endswith(EXCEPTIONS):
                if last is Role.NAME and not done[-2].names:
                    done[-2:] = [replace(done[-1], role=Role.ALL, text=done[-2].text)]
            case [Role.NAME, Role.AND, Role.NUMBER] if done[-3].tag and done[-1].small_number:
                done[-1] = replace(done[-3], tag=done[-1].small_number)  # `Archer#1 and #2`
            case [*_, Role.ALL, Role.NUMBER] if self._has_amounts:  # `all 18 speed`
                del done[-2]
            case [*_, Role.ALL, Role.NUMBER]:  # `all 3 Archers`
                del done[-1]
            case [*_, Role.NUMBER, Role.TIMES] if done[-1].text == "times":
                done[-2:] = [done[-1], done[-2]]
                self._take_what_follows(done)
            case [Role.NAME, Role.TIMES, Role.NUMBER] if done[-1].small_number:
                done[-3:] = [replace(done[-3], count=int(done[-1].text))]
            case [Role.NAME, Role.GLUE, Role.NUMBER] if done[-2].text == "number":
                del done[-2]
                self._take_what_follows(done)
            case [*_, Role.NAME, Role.NUMBER] if done[-1].small_number and not done[-1].names:
                if not self._has_amounts and done[-2].tag is None and not self._seats(done[-2]):
                    done[-2:] = [replace(done[-2], tag=int(done[-1].text))]

    def _seats(self, token: Token) -> frozenset[Seat]:
        named = (seat for seat, name in enumerate(self._players) if name in token.names)
        return frozenset(() if token.is_part else named)

    def _owners(self, token: Token) -> frozenset[Seat]:
        if token.role is not Role.OWNER:
            return self._seats(token)
        return self._mine if token.text in MINE else self._enemies

    def _as_player(self, token: Token) -> Token:
        """Mark a token that names only a player as one. A card's name goes before a player's."""
        things = tuple(token.names)
        for player in self._players:
            if player in things:
                at = things.index(player)
                things = things[:at] + things[at + 1 :]
        if things or not token.names:
            return replace(token, names=things)
        if seats := self._seats(token):
            return replace(token, names=(), owners=seats)
        return Token(token.text, Role.UNKNOWN)

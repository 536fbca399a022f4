"""An installed game: its checked class, its grammar, its cards, and how its state is stored."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from inspect import isabstract
from typing import Any, Union

import msgspec

from referee.core.contract.cards import Cards
from referee.core.contract.game import (
    AnyGame,
    Game,
    GameInfo,
    Move,
    OpenGame,
    Synonyms,
    Table,
    supplies,
)
from referee.core.grammar.parser import Grammar
from referee.core.grammar.sentences.lexicon import FormWords
from referee.core.grammar.sentences.reader import SentenceReader
from referee.core.grammar.syntax import Form
from referee.core.values.errors import DeclarationError, Refusal
from referee.core.values.records import Record
from referee.core.values.text import Words, key, listing, plural, sentence

_MOST_POOLS = 32


class Rulebook:
    """An installed game, with the `cards` for new matches."""

    def __init__(self, game: type[AnyGame], cards: Cards | None = None) -> None:
        check_declaration(game)
        self.game = game
        self.info = game.info
        self.cards = cards or Cards({})
        self._other_pools: dict[str, Cards] = {}
        """The pinned cards that were used last, by digest, the oldest first."""
        self.grammar = Grammar(self.info.moves)
        self.adjustments = Grammar(self.info.adjustments)
        synonyms, forms = self.info.synonyms, self.grammar.forms.values()
        words = (FormWords(form, synonyms.get(form.move, Synonyms()), form.verb) for form in forms)
        self.sentences = SentenceReader(words, self.cards)
        self.has_secrets = not issubclass(game, OpenGame)
        self.deck_form = next(filter(_is_deck, self.grammar.forms.values()), None)
        self.list_form = self.deck_form or next(
            filter(_is_saved, self.grammar.forms.values()), None
        )
        """The move whose list people can save: a deck, or a choice such as a roster."""
        self._states = msgspec.msgpack.Decoder(self.info.state)
        self._moves = msgspec.msgpack.Decoder(Union[tuple(self.info.moves)])  # noqa: UP007
        self.encode = msgspec.msgpack.Encoder().encode
        _check_examples(self.grammar)
        _check_examples(self.adjustments)

    def summary(self) -> str:
        info, (least, most) = self.info, self.info.seats
        players = f"{least} to {most} players" if least < most else plural(least, "player")
        about = f"{info.title} ({players}{', teams too' if info.teams else ''})"
        return sentence(f"{about}: {info.summary}" if info.summary else about)

    def check_computers_can_play(self) -> None:
        if self.info.manual:
            raise Refusal(f"No computer knows the rules of {self.info.title}: only its players do.")

    def brought_by_newcomers(self, seats: int) -> tuple[int, ...]:
        return (self.info.starting_score or 0,) * seats

    def pinned(self, digest: str, stored: Callable[[str], bytes]) -> Cards:
        """Return the card set with this hash: the current one, or an old one read by `stored`."""
        if self.info.cards is None or digest == self.cards.digest:
            return self.cards
        cards = self._other_pools.pop(digest, None) or self.info.cards.decode(stored(digest))
        self._other_pools[digest] = cards
        if len(self._other_pools) > _MOST_POOLS:
            del self._other_pools[next(iter(self._other_pools))]
        return cards

    def decode_state(self, snapshot: bytes, version: int) -> Any:
        if version == self.info.version:
            return self._states.decode(snapshot)
        if version > self.info.version:
            raise ValueError(f"its state is of version {version}, from a newer {self.info.title}")
        state = msgspec.msgpack.decode(snapshot)
        for migrate in self.info.migrations[version - 1 :]:
            state = migrate(state)
        return msgspec.convert(state, self.info.state)

    def decode_move(self, encoded: bytes) -> Move:
        move: Move = self._moves.decode(encoded)
        return move

    def decode_adjustment(self, encoded: bytes) -> Move:
        kinds: Any = Union[tuple(self.info.adjustments) or Move]  # noqa: UP007
        adjustment: Move = msgspec.msgpack.decode(encoded, type=kinds)
        return adjustment

    def copy(self, state: Any) -> Any:
        return self._states.decode(self.encode(state))

    def is_deck_move(self, words: Words) -> bool:
        return self.deck_form is not None and words[:1] == [key(self.deck_form.verb)]

    def empty_table(self) -> Table[Any]:
        """Return a table with default options, for reading a deck away from any match."""
        return Table(
            ("you",), ("you",), self.info.options(), self.cards, 0, self.brought_by_newcomers(1)
        )


@lru_cache(maxsize=_MOST_POOLS)
def with_pool(rulebook: Rulebook, cards: Cards) -> Rulebook:
    """Return a game as one match has it, whose cards may not be those of new matches."""
    return rulebook if cards is rulebook.cards else Rulebook(rulebook.game, cards)


def _check_examples(grammar: Grammar) -> None:
    for form in grammar.forms.values():
        line = grammar.scan(form.move.example)
        if line is None or not line.fills(form):
            raise DeclarationError(
                f'The example of {form.move.__name__}, "{form.move.example}", '
                f"does not fit its syntax, {form.usage()}",
                form.move,
            )


def _is_deck(form: Form) -> bool:
    return len(form.fields) == 1 and form.fields[0].domain.is_deck


def _is_saved(form: Form) -> bool:
    domains = [field.domain for field in form.fields]
    if not any(domain.saved_as and not domain.is_deck for domain in domains):
        return False
    if len(domains) > 1 or domains[0].needs - {"table"}:
        raise DeclarationError(
            f"The move {form.move.__name__} has saved_as, so it can have only that field, "
            "whose functions can ask only for `table`",
            form.move,
        )
    return True


def check_declaration(game: Any) -> None:
    """Raise `DeclarationError` for the first mistake in a game's class."""
    if not (isinstance(game, type) and issubclass(game, Game)):
        raise DeclarationError(f"referee_games() must return subclasses of Game, not {game!r}")
    for mistake in _mistakes(game):
        raise DeclarationError(f"The game {game.__name__} {mistake}", game)


def _mistakes(game: type[AnyGame]) -> Iterator[str]:
    info = getattr(game, "info", None)
    if not isinstance(info, GameInfo):
        yield "needs `info = GameInfo(...)`"
        return
    if isabstract(game):
        missing = sorted(game.__abstractmethods__)
        hint = " (if nothing is hidden, derive it from OpenGame)" if "observe" in missing else ""
        yield f"needs the methods {listing(missing)}{hint}"
    if not re.fullmatch(r"[a-z][a-z0-9-]*", info.name):
        yield f'is named "{info.name}": use lower-case letters, digits and hyphens'
    if not (isinstance(info.seats, tuple) and 1 <= info.seats[0] <= info.seats[1]):
        yield f"has seats={info.seats}: give the fewest and the most players, as (2, 4)"
    if not isinstance(info.moves, list | tuple) or not info.moves:
        yield "needs a list of its Move classes as `moves`"
    for move in (*info.moves, *info.adjustments):
        if not (isinstance(move, type) and issubclass(move, Move)):
            yield f"lists {move!r} among its moves, which is not a subclass of Move"
    for move, synonyms in info.synonyms.items():
        if move not in info.moves or not isinstance(synonyms, Synonyms):
            yield f"has synonyms for {move!r}: give each of its own Move classes a Synonyms(...)"
        elif not all(isinstance(listed, str) for listed in vars(synonyms).values()):
            yield f'has synonyms for {move.__name__} that are not text: write "hit, strike"'
    for stored in (info.state, info.options):
        if not (isinstance(stored, type) and issubclass(stored, Record)):
            yield f"stores {getattr(stored, '__name__', stored)}, which must derive from Record"
        for struct in _structs_in(msgspec.inspect.type_info(stored), set()):
            if not struct.forbid_unknown_fields:
                yield f"stores {struct.cls.__name__}, which must derive from Record"
    if supplies(game, "timer") != supplies(game, "time_up"):
        yield "needs both timer() and time_up(), or neither"
    if supplies(game, "adjust") != bool(info.adjustments):
        yield "needs both `adjustments` and adjust(), or neither"
    if info.open_seating and not supplies(game, "join"):
        yield "has open_seating, so it needs join()"
    if info.starting_score is not None and not supplies(game, "leave"):
        yield "has a starting_score, so it needs leave(), or to resign would cost nothing"
    for option in msgspec.structs.fields(info.options):
        if option.required:
            yield f"has the option {option.name}, which needs a default"
        if option.name == "clock":
            yield "has an option named clock, which the referee keeps for itself"


def _structs_in(part: Any, seen: set[type]) -> Iterator[msgspec.inspect.StructType]:
    if isinstance(part, msgspec.inspect.StructType):
        if part.cls in seen:
            return
        seen.add(part.cls)
        yield part
    if isinstance(part, msgspec.inspect.Type | msgspec.inspect.Field):
        part = msgspec.structs.astuple(part)
    if isinstance(part, tuple):
        for inner in part:
            yield from _structs_in(inner, seen)

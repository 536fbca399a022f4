"""Referee's plugin API: all that a game needs, and all that it may import."""

from referee.core.contract.cards import Card, CardFault, CardFormat, CardName, Cards, Deck
from referee.core.contract.command import Call, Command
from referee.core.contract.game import (
    Game,
    GameInfo,
    Move,
    OpenGame,
    Outcome,
    Prompt,
    Synonyms,
    Table,
    Turn,
)
from referee.core.contract.hooks import hookimpl
from referee.core.contract.results import Result
from referee.core.grammar.domains.between import Between
from referee.core.grammar.domains.deck_list import DeckList
from referee.core.grammar.domains.one_of import OneOf
from referee.core.grammar.domains.some_of import SomeOf
from referee.core.grammar.names import Option
from referee.core.values.documents import Document, Grid, Piece, Side, Stat
from referee.core.values.errors import Refusal
from referee.core.values.records import Record, Seat
from referee.core.values.text import listing, plural

__all__ = [
    "Between",
    "Call",
    "Card",
    "CardFault",
    "CardFormat",
    "CardName",
    "Cards",
    "Command",
    "Deck",
    "DeckList",
    "Document",
    "Game",
    "GameInfo",
    "Grid",
    "Move",
    "OneOf",
    "OpenGame",
    "Option",
    "Outcome",
    "Piece",
    "Prompt",
    "Record",
    "Refusal",
    "Result",
    "Seat",
    "Side",
    "SomeOf",
    "Stat",
    "Synonyms",
    "Table",
    "Turn",
    "hookimpl",
    "listing",
    "plural",
]

"""Referee's plugin API: all that a game needs, and all that it may import."""

from referee.core.calls import Call, Command
from referee.core.cards import Card, CardFault, CardFormat, CardName, Cards, Deck
from referee.core.contract import Game, GameInfo, Move, OpenGame, Outcome, Prompt, Table, Turn
from referee.core.decklists import DeckList
from referee.core.documents import Document, Grid, Piece, Side, Stat
from referee.core.domains import Between
from referee.core.hooks import hookimpl
from referee.core.named import OneOf
from referee.core.namelists import SomeOf
from referee.core.options import Option
from referee.core.records import Record, Refusal, Seat
from referee.core.results import Result
from referee.core.words import listing, plural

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
    "Table",
    "Turn",
    "hookimpl",
    "listing",
    "plural",
]

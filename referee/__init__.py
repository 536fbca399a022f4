"""Referee's plugin API: all that a game needs, and all that it may import."""

from referee.core.card_kit import PLAYING_CARDS, SUITS, CardGame, Chosen, copies_in, names_in
from referee.core.contract.card_english import (
    CardEnglish,
    Mark,
    Phrase,
    Reader,
    Unclear,
    Vocabulary,
    WrittenCard,
)
from referee.core.contract.cards import Card, CardFault, CardFormat, CardName, Cards, Deck
from referee.core.contract.command import Call, Command
from referee.core.contract.game import (
    Game,
    GameInfo,
    Move,
    OpenGame,
    Outcome,
    Prompt,
    Step,
    Synonyms,
    Table,
    Timer,
    Turn,
    Tutorial,
    Window,
)
from referee.core.contract.hooks import hookimpl
from referee.core.contract.results import Result
from referee.core.contract.zones import CardState, Copy, Zone, counted
from referee.core.decks.deck_list import DeckList
from referee.core.grammar.domains.any_text import Text
from referee.core.grammar.domains.between import Between
from referee.core.grammar.domains.changes import AnyChange, Change
from referee.core.grammar.domains.one_of import OneOf
from referee.core.grammar.domains.some_of import SomeOf
from referee.core.grammar.names import Option
from referee.core.values.documents import (
    Block,
    Bullets,
    Code,
    Coloured,
    Document,
    Either,
    Grid,
    Line,
    Piece,
    Side,
    Stat,
    Strong,
)
from referee.core.values.errors import Refusal
from referee.core.values.records import Record, Seat
from referee.core.values.text import key, listing, plural
from referee.loading.files import FileFaults, read_sheets, read_text
from referee.loading.toml import read_record

__all__ = [
    "PLAYING_CARDS",
    "SUITS",
    "AnyChange",
    "Between",
    "Block",
    "Bullets",
    "Call",
    "Card",
    "CardEnglish",
    "CardFault",
    "CardFormat",
    "CardGame",
    "CardName",
    "CardState",
    "Cards",
    "Change",
    "Chosen",
    "Code",
    "Coloured",
    "Command",
    "Copy",
    "Deck",
    "DeckList",
    "Document",
    "Either",
    "FileFaults",
    "Game",
    "GameInfo",
    "Grid",
    "Line",
    "Mark",
    "Move",
    "OneOf",
    "OpenGame",
    "Option",
    "Outcome",
    "Phrase",
    "Piece",
    "Prompt",
    "Reader",
    "Record",
    "Refusal",
    "Result",
    "Seat",
    "Side",
    "SomeOf",
    "Stat",
    "Step",
    "Strong",
    "Synonyms",
    "Table",
    "Text",
    "Timer",
    "Turn",
    "Tutorial",
    "Unclear",
    "Vocabulary",
    "Window",
    "WrittenCard",
    "Zone",
    "copies_in",
    "counted",
    "hookimpl",
    "key",
    "listing",
    "names_in",
    "plural",
    "read_record",
    "read_sheets",
    "read_text",
]

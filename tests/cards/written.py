"""Reads cards from English, for the tests of this folder."""

from referee.core.card_text.reading import read_cards, written_in
from referee.testing.table import rulebook_of
from sccg import Sccg
from smite2 import Smite2

HEADINGS = {
    "god": (Smite2, "Probe\nGod/Mage\n3ATK/5HP/2 COST\n"),
    "item": (Smite2, "Probe\nItem / 1 Cost\n"),
    "location": (Smite2, "Probe\nLocation\n"),
    "standard": (Sccg, "Probe\nStandard Item - 1 item point\n"),
    "equipment": (Sccg, "Probe\nEquipment - 1 slot\n"),
}


def batch_of(game, text):
    rulebook, form = rulebook_of(game), game.info.cards
    return read_cards(written_in(text, form), form, rulebook.cards)


def only_card(game, text):
    batch = batch_of(game, text)
    (read,) = batch.read
    assert not read.faults
    return batch.card_of(read), batch.cards


def probe(kind, text):
    """Return a card of some kind with this text, and the pool that has it."""
    game, heading = HEADINGS[kind]
    return only_card(game, heading + text)

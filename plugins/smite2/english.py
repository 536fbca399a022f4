"""Smite 2 cards in English: their headings, their words, and the card that a text makes."""

from collections.abc import Sequence
from typing import Any, get_args

from referee import CardEnglish, Cards, Mark, Reader, Refusal, Vocabulary, WrittenCard, listing
from smite2.card_types import GameCard, Role
from smite2.phrases import Interpreter

_ATK, _HP = "(?:atk|att|attack|power)", "(?:hp|health|life)"
_MARKS = [
    *(Mark(f"{kind}(?: card)?", "kind", kind) for kind in ("god", "minion", "token", "item")),
    Mark("goddess", "kind", "god"),
    Mark("location(?: card)?", "kind", "location"),
    Mark(r"structure(?= \d of)", "kind", "structure"),
    Mark(r"(\d) of \d", "place"),
    *(Mark(role, "class", role) for role in get_args(Role)),
    *(Mark(type, "type", type) for type in ("Spell", "Relic", "Active")),
    Mark(rf"(\d+) ?{_ATK}|{_ATK} ?[:=]? ?(\d+)", "atk"),
    Mark(rf"(\d+) ?{_HP}|{_HP} ?[:=]? ?(\d+)", "hp"),
    Mark(
        r"(\d+)[ -]?(?:mana cost|cost|mana)|(?:mana cost|costs?|mana) ?[:=]? ?(\d+)(?: mana)?",
        "cost",
    ),
    Mark(r"(\d+ ?/ ?\d+)(?! ?[/\d]| ?(?:atk|hp|cost)\b)", "body"),
    Mark(r"(?<=\()(\d+)(?=\)\n)", "cost"),
    Mark("for both players|the first hit on it wins"),
]
_KEYWORDS = {
    **{
        keyword: keyword
        for keyword in ("taunt", "haste", "stealth", "lifesteal", "deathtouch", "windfury")
    },
    "charge": "haste",
    "life steal": "lifesteal",
    "lifelink": "lifesteal",
    "poisonous": "deathtouch",
    "death touch": "deathtouch",
    "shield": "shield",
    "divine shield": "shield",
}
_REMINDERS = {
    "taunt": r"(enem(ies|y \w+)|your opponent) (must|ha(ve|s) to) attack (this|it)( first)?\.?",
    "haste": r"(this |it )?can attack (right away|immediately|the turn it( is|'s) \w+)\.?",
    "stealth": r"(this |it )?can\S*t be (attacked or )?targeted( or attacked)? until it attacks\.?",
    "lifesteal": r"damage (this|it) deals (also )?heals your (active )?(structure|tower)[a-z ]*\.?",
    "deathtouch": r"(any|destroys?|kills?) [a-z ]*(this|it) (damages|deals)[a-z ]*\.?",
    "windfury": r"(this |it )?can attack twice (each|a|per) turn\.?",
    "shield": r"(ignores?|blocks?|prevents?) the first (damage|hit|time)[a-z ]*\.?",
}
_EXAMPLE = "Agni / God/Mage / 3ATK/5HP/5 COST / When you play this, draw a card."
_NEEDS = {"god": ("cost", "atk", "hp", "class"), "minion": ("cost", "atk", "hp")}
_NEEDS |= {"token": ("atk", "hp"), "item": ("cost",), "location": (), "structure": ("place",)}
_MAY_HAVE = {"item": ("type",), "structure": ("hp",)}


def _vocabulary(cards: Cards, written: Sequence[WrittenCard]) -> Vocabulary:
    labels = {label for card in cards.of(GameCard).values() for label in card.labels()}
    labels |= {*get_args(Role), "Spell", "Relic", "Active", *(c.label.title() for c in written)}
    nouns = {label: label for label in sorted(labels - {"", "Active", "Structure"})}
    return Vocabulary(nouns | {"unit": "", "creature": ""}, _KEYWORDS, reminders=_REMINDERS)


def _build(written: WrittenCard, reader: Reader, cards: Cards) -> list[dict[str, Any]]:
    card = _figures(written)
    interpreter = Interpreter(card, cards)
    is_unit = card["kind"] in ("god", "minion", "token")
    meanings, by_hand = reader.rules(written.text, interpreter.meanings_of, is_named=is_unit)
    parts, brought = interpreter.assembled(meanings)
    return [card | parts | {"by-hand": by_hand}, *brought]


def _figures(written: WrittenCard) -> dict[str, Any]:
    """Return a card's name, kind and figures. Raise `Refusal` if one is missing, or is not its."""
    marks, label = dict(written.marks), written.label.title()
    if body := marks.pop("body", ""):
        marks = dict(zip(("atk", "hp"), map(int, body.split("/")), strict=True)) | marks
    implied = {"type": "item", "class": "god"}
    kind = marks.pop("kind", None) or next((implied[key] for key in implied if key in marks), "")
    if not kind:
        raise Refusal("Say whether it is a God, a Minion, a Token, an Item or a Location")
    if kind in ("minion", "token"):
        label = label or marks.pop("class", "")
    if kind == "god" and "class" not in marks:
        given = f", not {label}" if label else ""
        raise Refusal(f"A God's class is {listing(get_args(Role), 'or')}{given}")
    if missing := [key for key in _NEEDS[kind] if key not in marks]:
        names = listing([key if key == "cost" else key.upper() for key in missing], "or")
        raise Refusal(f"I found no {names} for this {kind.title()}")
    if kind == "location" and marks.get("cost") == 0:
        del marks["cost"]
    if extra := [key for key in marks if key not in (*_NEEDS[kind], *_MAY_HAVE.get(kind, ()))]:
        raise Refusal(f"This {kind.title()} can have no {listing(extra, 'or')}")
    tribe = {"tribe": label} if kind in ("minion", "token") else {}
    return {"kind": kind, "name": written.name, **marks, **tribe}


ENGLISH = CardEnglish(_MARKS, _vocabulary, _build, _EXAMPLE)

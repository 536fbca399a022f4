"""SCCG cards in English: their headings, their words, and the card that a text makes."""

import re
from collections.abc import Sequence
from typing import Any, get_args

from referee import CardEnglish, Cards, Mark, Reader, Refusal, Vocabulary, WrittenCard, listing
from sccg.card_types import Super
from sccg.categories import Alliance, Class, Element
from sccg.phrases import Data, action_keys, action_parts, passive_keys, passive_parts

_STATS = ("hp", "mp", "ap", "sp", "eq")
_ALLIANCES = {"covenant(?: of light)?": "Covenant of Light", "yin[ -]?yang": "Yin-Yang"}
_ELEMENTS = {name: name for name in get_args(Element)}
_ELEMENTS |= {"electric": "electrical", "lightning": "electrical", "dark": "shadow"}
_CLASSES = {name.lower(): name for name in get_args(Class)}
_MARKS = [
    Mark("character(?: card)?", "kind", "character"),
    Mark("super(?: form| character)?", "kind", "super"),
    Mark("(?:standard )?item", "kind", "item"),
    Mark("(?:chaotic )?spell", "kind", "spell"),
    Mark("equip(?:ment)?", "kind", "equipment"),
    Mark(r"super (?:form )?of ([^.)|\n]+)", "super-of"),
    *(Mark(pattern, "alliance", name) for pattern, name in _ALLIANCES.items()),
    Mark("dark collective", "alliance", "Dark Collective"),
    Mark(f"({'|'.join({**_CLASSES, **_ELEMENTS})}|defensive)(?: element)?", "nature"),
    *(Mark(rf"(\d+) ?{stat}(?! slot)|{stat} ?[:=]? ?(\d+)", stat) for stat in _STATS),
    Mark(r"(\d+) (?:eq |equipment )?slots?|slots? ?: ?(\d+)", "eq"),
    Mark(
        r"(\d+) ?(?:(?:item|usage) )?(?:points?|pts?|ip)|(?:item )?points ?: ?(\d+)", "item-points"
    ),
    Mark("free", "item-points", 0),
    Mark("boostable", "boostable", True),
    Mark("costs?|takes|uses"),
]
_EXAMPLE = "Mint Candy / Standard Item / 1 item point / Restores 7 HP to one ally."
_SUPER = re.compile(
    r"(?:^|(?<=[.:] ))(?:Super: |Can (?:transform into|become) )(?P<name>[^,.\n]+)"
    r"(?:, which needs [^.]*)?(?:\.|$)",
    re.MULTILINE,
)
_NEEDED_FOR = re.compile(r" Needed for [^.]*\.")
_REQUIREMENTS = {
    "equipment": r"(.+) equipped",
    "ally": r"an allied (.+) alive on the field",
    "hp-at-most": r"(\d+) HP or less",
    "from-round": r"round (\d+) or later",
}


def _vocabulary(cards: Cards, written: Sequence[WrittenCard]) -> Vocabulary:
    nouns = {name: name for name in (*get_args(Alliance), *get_args(Class))}
    return Vocabulary(nouns | {"character": ""}, elements=_ELEMENTS)


def _build(written: WrittenCard, reader: Reader, cards: Cards) -> list[dict[str, Any]]:
    marks = dict(written.marks)
    implied = "super" if "super-of" in marks else "character" if "hp" in marks else ""
    kind = marks.pop("kind", implied)
    kind = "super" if implied == "super" and kind == "character" else kind
    if kind in ("character", "super"):
        card = _form(written, marks, reader, cards)
    elif kind == "equipment":
        slots = {"slots": marks.pop("eq", 1)}
        card = slots | _passives(_NEEDED_FOR.sub("", written.text), reader, is_named=False)
    elif kind:
        card = _action(written, marks, reader, is_named=False)
    else:
        raise Refusal(
            "Say whether it is a Character, a Standard Item, a Chaotic Spell or Equipment"
        )
    if marks:
        raise Refusal(f"This {kind} can have no {listing(marks, 'or')}".replace("nature", "class"))
    return [{"kind": kind, "name": written.name} | card]


def _form(written: WrittenCard, marks: Data, reader: Reader, cards: Cards) -> Data:
    """Return the keys of a character or a Super, taking those that it uses out of `marks`."""
    if missing := [stat.upper() for stat in _STATS if stat not in marks]:
        raise Refusal(f"I found no {listing(missing, 'or')} for this character")
    if "alliance" not in marks:
        raise Refusal(f"I found no alliance: {listing(get_args(Alliance), 'or')}")
    if (class_ := _CLASSES.get(marks.pop("nature", "").lower())) is None:
        raise Refusal(f"I found no class: {listing(get_args(Class), 'or')}")
    form = {key: marks.pop(key) for key in (*_STATS, "alliance")} | {"class": class_}
    if needs := marks.pop("super-of", "").partition(", which needs ")[2]:
        form["requires"] = dict(map(_requirement, needs.replace(" and ", ", ").split(", ")))
    text, name = _super_of(written, reader, cards)
    form |= {"super": name} if name else {}
    powers, notes = reader.powers(text)
    form["powers"] = [_power(power, reader) for power in powers]
    return form | _passives(notes, reader, is_named=True)


def _super_of(written: WrittenCard, reader: Reader, cards: Cards) -> tuple[str, str]:
    """Return a character's text without any sentence that just names its Super, and that name."""
    known = [*cards.of(Super), *(each.name for each in reader.batch)]
    found = _SUPER.search(written.text)
    if found and found["name"].lower() in map(str.lower, known):
        return _SUPER.sub("", written.text), found["name"]
    bases = {
        each.marks.get("super-of", "").partition(",")[0].lower(): each for each in reader.batch
    }
    own = bases.get(written.name.lower())
    return written.text, own.name if own else ""


def _requirement(text: str) -> tuple[str, str]:
    for key, pattern in _REQUIREMENTS.items():
        if found := re.fullmatch(pattern, text):
            return key, found[1]
    raise Refusal(f'I cannot tell when it has "{text}"')


def _power(written: WrittenCard, reader: Reader) -> Data:
    marks = dict(written.marks)
    power = _action(written, marks, reader, is_named=True)
    if marks:
        raise Refusal(f"The power {written.name} can have no {listing(marks, 'or')}")
    return {"name": written.name, "element": "defensive"} | power


def _action(written: WrittenCard, marks: Data, reader: Reader, *, is_named: bool) -> Data:
    action: Data = {k: marks.pop(k) for k in ("mp", "sp", "item-points", "boostable") if k in marks}
    nature = marks.pop("nature", "").lower()
    if nature and nature not in (*_ELEMENTS, "defensive"):
        raise Refusal(f"{nature.title()} is not an element: {listing(get_args(Element), 'or')}")
    element = _ELEMENTS.get(nature, nature)
    parts, by_hand = reader.rules(
        written.text,
        lambda phrase, so_far: action_parts(phrase, so_far, element),
        is_named=is_named,
    )
    if not (parts or by_hand):
        raise Refusal(f"{written.name} has no text")
    action |= {"element": element} if element else {}
    return {"target": "anyone"} | action | action_keys(parts) | {"by-hand": by_hand}


def _passives(text: str, reader: Reader, *, is_named: bool) -> Data:
    parts, by_hand = reader.rules(text, passive_parts, is_named=is_named)
    return passive_keys(parts) | {"by-hand": by_hand}


ENGLISH = CardEnglish(_MARKS, _vocabulary, _build, _EXAMPLE)

"""What players do by hand in a match, besides the game's own adjustments: dice, coins and notes.

Each is a step in the log, as a move is, and so is replayed.
"""

import re
from collections.abc import Iterator, Mapping
from random import Random

import msgspec

from referee.core.values.documents import Document, Side, laid_out
from referee.core.values.errors import Refusal
from referee.core.values.records import Record
from referee.core.values.text import key, listing, quoted

MOST_DICE, MOST_SIDES = 20, 1000
LONGEST_NOTE, MOST_NOTES = 100, 20
_DICE = re.compile(r"(?:(?P<count>\d{0,9}) ?d ?)?(?P<sides>\d{1,9})(?P<bonus> ?[+-] ?\d{1,3})?")


class Roll(Record, tag=True):
    count: int = 1
    sides: int = 6
    bonus: int = 0

    @classmethod
    def read(cls, text: str) -> "Roll":
        """Return the dice that a text such as `2d6+1` names. With no text, that is one die."""
        found = _DICE.fullmatch(text.strip().lower() or "6")
        if not found:
            raise Refusal(f"Dice are written as 2d6, d20 or 2d6+1, not {quoted(text)}.")
        bonus = int((found["bonus"] or "0").replace(" ", ""))
        roll = cls(int(found["count"] or 1), int(found["sides"]), bonus)
        if not (1 <= roll.count <= MOST_DICE and 2 <= roll.sides <= MOST_SIDES):
            raise Refusal(f"Roll 1 to {MOST_DICE} dice, of 2 to {MOST_SIDES} sides.")
        return roll

    def told(self, name: str, rng: Random) -> str:
        faces = [rng.randint(1, self.sides) for _ in range(self.count)]
        bonus = f"{self.bonus:+}" if self.bonus else ""
        working = f" ({', '.join(map(str, faces))})" if bonus or faces[1:] else ""
        return f"{name} rolls {self.count}d{self.sides}{bonus}: {sum(faces) + self.bonus}{working}."


class Flip(Record, tag=True):
    def told(self, name: str, rng: Random) -> str:
        return f"{name} flips a coin: {rng.choice(['heads', 'tails'])}."


class Note(Record, tag=True):
    """A reminder about something on the sheet. One with no text takes the earlier one off."""

    target: str
    text: str

    @classmethod
    def read(cls, text: str, sheet: Document, notes: Mapping[str, str]) -> "Note":
        """Return the note in a text that begins with the name of something on the sheet."""
        names, words = _targets(sheet), text.split()
        names |= {key(target): [target] for target in notes}
        for length in range(len(words), 0, -1):
            match names.get(key(" ".join(words[:length]))):
                case [target] if key(words[length - 1]):
                    return cls(target, " ".join(words[length:]).lstrip(":- "))._checked(notes)
                case [_, _, *_] as several:
                    raise Refusal(f"Which do you mean: {listing(several, 'or')}?")
        choices = listing(dict.fromkeys(each[0] for each in names.values()), "or", 6)
        raise Refusal(f"Begin with a name from the sheet, such as {choices}: !note NAME TEXT")

    def _checked(self, notes: Mapping[str, str]) -> "Note":
        if len(self.text) > LONGEST_NOTE:
            raise Refusal(f"A note has at most {LONGEST_NOTE} characters, not {len(self.text)}.")
        if self.target not in notes and not self.text:
            raise Refusal(f"{self.target} has no note. To make one: !note {self.target} TEXT")
        if self.target not in notes and len(notes) >= MOST_NOTES:
            raise Refusal(f"A match has at most {MOST_NOTES} notes. !note NAME takes one off.")
        return self

    def told(self, name: str, rng: Random) -> str:
        if self.text:
            return f'{name} notes on {self.target}: "{self.text}".'
        return f"{name} takes the note off {self.target}."


Aside = Roll | Flip | Note
read_aside = msgspec.msgpack.Decoder(Aside).decode


def _targets(sheet: Document) -> dict[str, list[str]]:
    """Return what each name on a sheet could mean, by its key."""
    found: dict[str, list[str]] = {}
    for spelling, target in dict.fromkeys(_spellings(sheet)):
        found.setdefault(key(spelling), []).append(target)
    return found


def _spellings(sheet: Document) -> Iterator[tuple[str, str]]:
    for side in laid_out(sheet, full=False):
        if isinstance(side, Side):
            yield side.name, side.name
            for piece in side.pieces:
                owned = f"{side.name}'s {piece.name}"
                yield from ((piece.name, owned), (owned, owned))

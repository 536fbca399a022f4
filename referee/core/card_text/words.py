"""Cuts a sentence into the tokens of `english.lark`, or finds that it has a word that is none."""

import re
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from rapidfuzz import process
from rapidfuzz.distance import OSA

from referee.core.contract.card_english import Unclear, Vocabulary
from referee.core.values.numerals import with_numerals
from referee.core.values.text import plural

Word = tuple[str, Any]
"""A terminal's name and its value, or else a word of the grammar and `None`."""

_PIECE = re.compile(r"[+-]\d+/[+-]\d+|\d+/\d+|[+-]?\d+%?|x\d+\b|[^\W\d_]+(?:'s)?|\S")
_FIGURES = {
    "CHANGES": re.compile(r"([+-]\d{1,3})/([+-]\d{1,3})"),
    "BODY": re.compile(r"(\d{1,3})/(\d{1,3})"),
    "PERCENT": re.compile(r"(\d{1,3})%"),
    "SIGNED": re.compile(r"([+-]\d{1,3})"),
    "NUMBER": re.compile(r"(\d{1,3})"),
    "COPIES": re.compile(r"x(\d{1,2})"),
}
_RESPELLINGS = {
    r"\bcan ?'?(?:no)?t\b": "cannot",
    r"^enrage:": "while this is damaged, this has",
    r"^spell damage \+(\d+)$": r"your spells deal \1 more damage",
    r"^(?:restriction|requirement): ": "",
    r"^(destroy|freeze|stun) any (\w+) damaged by (.+)": r"when \3 damages a \2, \1 that \2",
    r"^any(?:one|body) who hits (.+) with": r"when \1 is hit with",
    r"(?<=with a basic attack) (?=takes|loses)": ", the attacker ",
    r"\beach(?: one)?(?= (?:loses|takes|gets|gains|recovers)\b)": "each of them",
    r"\bfully restores? (.+)'s (?:hp|health)$": r"fully heal \1",
    r"\bbelongs to(?: the)?\b": "is",
    r"\b(?:casters|users)\b(?= only)": "characters",
    r"(?<=^equip to)(.*) \((?:this|it) stays[a-z ]*\)": r"\1",
    r"\bas long as\b": "while",
    r"\bif (?:it'?s|they are)\b": "if it is",
    r"\buntill\b": "until",
    r"\bupkeep\b": "turn",
    r"\badditional\b": "extra",
    r"\bregenerates?\b": "recover",
    r"\bre(?:cei|cie)ves?(?= [+-])": "get",
    r"\btarget opponent\b": "opponent",
    r"\b(?:your (?:whole )?team|(?:every|each) character on your side)\b": "all allies",
    r"\b(?:negative |bad |harmful )?status(?:es| effects?| ailments?)?\b": "ailment",
    r"\bwhenever\b|\b(?:each|every) time\b": "when",
    r"\b(?:your |the |an? )?opponent(?:'s|s)\b|\bthe enemy ?'s\b": "the enemy's",
    r"\b(?:your |the )?opponent\b": "the enemy",
    r"\bopposing\b": "enemy",
    r"\banother\b": "a other",
    r"\ban\b": "a",
    r"\b(?:current(?:ly)? )?active (enemy )?(structure|tower)": r"\1active structure",
    r"\b(?:tower|hero)\b": "structure",
    r"\b(?:freezes?|paral[iy][sz]es?)\b": "stun",
    r"\b(?:frozen|paral[iy][sz]ed)\b": "stunned",
    r"\b(?:injured|wounded)\b": "damaged",
    r"\b(?:do|does|inflicts?)(?= \+?\d)": "deal",
    r"\bloose(s)?\b": "lose",
    r"\b(?:creates?|spawns?)\b": "summon",
    r"\bresurrects?\b": "revive",
    r"\bdmg\b": "damage",
    r"\bmax\b": "maximum",
    r"\b(?:defeated|fallen)\b": "dead",
    r"\bhas\b(?! a \d+% chance)": "have",
    r"\bare (stunned|immune|poisoned)\b": r"is \1",
    r"\b(?:the )?(?:wearer|caster|user)'s\b": "self's",
    r"\b(player|owner)s (?=turn|hand|next)": r"\1's ",
    r"(?<=[a-z])-(?=[a-z])": " ",
    r"(?<=\bcost )\((\d+)\)|(?<=\bcosts )\((\d+)\)": r"\1\2",
    r"&": "and",
    r"(?<=[+-]) (?=\d+(?:/| ?(?:atk|hp|ap|attack|health)\b))": "",
}
_STATS = {
    **{stat: stat for stat in ("atk", "hp", "mp", "ap", "sp")},
    "health": "hp",
    "hit points": "hp",
    "life": "hp",
    "speed": "sp",
    "attack power": "ap",
}
_ITSELF = ("this", "this card", "this one", "the user", "its user", "user", "the caster", "caster")
_ITS_WEARER = ("wearer", "the wearer", "the holder", "equipped character", "the equipped character")
_NOT_IN_A_NAME = {"token", "tokens", "with", "that", "for", "and", "copy", "copies", "of", "to"}
_AFTER_AN_ELEMENT = {"damage", "attack", "attacks", "powers", "class", "collective"}
_LONGEST_PHRASE = 6


class Lexicon:
    """All the words that the sentences of one batch of cards can have."""

    def __init__(
        self, literals: Collection[str], vocabulary: Vocabulary, names: Iterable[str]
    ) -> None:
        self._literals = literals
        self._names = {_spelt(name): name for name in names}
        phrases: dict[str, Word] = dict.fromkeys((*_ITSELF, *_ITS_WEARER), ("SELF", True))
        for noun, meaning in vocabulary.nouns.items():
            phrases[_spelt(noun)] = "NOUN", meaning
            phrases[_spelt(_plural_of(noun))] = "NOUNS", meaning
            phrases[f"this {_spelt(noun)}"] = "SELF", True
        tables = {"STAT": _STATS, "ELEMENT": vocabulary.elements, "KEYWORD": vocabulary.keywords}
        for terminal, table in tables.items():
            phrases |= {_spelt(phrase): (terminal, meaning) for phrase, meaning in table.items()}
        self._phrases = {**phrases, "this turn": ("", None)}
        self._known = sorted({*literals, *(word for each in phrases for word in each.split())})

    def words_of(self, sentence: str, own_name: str, real_words: Collection[str]) -> list[Word]:
        """Return a sentence's tokens, or raise `Unclear`. None of `real_words` is a typo."""
        for pattern, spelling in _RESPELLINGS.items():
            sentence = re.sub(pattern, spelling, sentence, flags=re.IGNORECASE)
        pieces = _PIECE.findall(sentence)
        own = self._own_names(own_name)
        words: list[Word] = []
        while pieces:
            kinds = [kind for kind, _ in words[-2:]]
            length, word = _new_name(pieces) if kinds[-1:] == ["BODY"] else (0, None)
            if {"BODY", "summon"}.intersection(kinds) and pieces[0].lower() in ("token", "tokens"):
                length, word = 1, ("token", None)  # Here it is no noun of the game's.
            if word is None:
                length, word = self._next(pieces, own) or self._mended(pieces, own, real_words)
            words += [word] if word[0] else [(piece.lower(), None) for piece in pieces[:length]]
            pieces = pieces[length:]
        if any(value is None and kind not in self._literals for kind, value in words):
            raise Unclear
        return words

    def _own_names(self, name: str) -> set[str]:
        """Return a card's whole name, its part before a title, and its words that mean no other."""
        short = re.split(", | the ", name)[0]
        parts = (part for part in _spelt(name).split() if part.isalpha() and len(part) > 2)
        taken = (*self._known, *self._names)
        whole = (_spelt(name.replace(",", "")), _spelt(short))
        return {*whole, *(part for part in parts if part not in taken)} - {""}

    def _next(self, pieces: list[str], own: Collection[str]) -> tuple[int, Word] | None:
        """Return the length and the token of the longest phrase with which the pieces begin."""
        for length in range(min(len(pieces), _LONGEST_PHRASE), 0, -1):
            text = " ".join(pieces[:length]).lower()
            is_qualifying = "".join(pieces[length : length + 1]).lower() in _AFTER_AN_ELEMENT
            is_name = text in self._names and pieces[0][0].isupper() and not is_qualifying
            if text in self._phrases and not (is_name and self._phrases[text][0] == "ELEMENT"):
                return length, self._phrases[text]
            if text in own and text not in self._literals:
                return length, ("SELF", True)
            if text.endswith("'s") and text[:-2] in own:
                return length, ("self's", None)
            if text in self._names and pieces[0][0].isupper() and text not in self._literals:
                return length, ("NAME", self._names[text])
        first = pieces[0].lower()
        for word in (first, first.removesuffix("s")):
            if word in self._literals:
                return 1, (word, None)
        for terminal, pattern in _FIGURES.items():
            if found := pattern.fullmatch(with_numerals([first])[0]):
                figures = tuple(map(int, found.groups()))
                return 1, (terminal, figures if figures[1:] else figures[0])
        return None

    def _mended(
        self, pieces: list[str], own: Collection[str], real_words: Collection[str]
    ) -> tuple[int, Word]:
        """Read on with the one word that the first piece is a typo for, or raise `Unclear`."""
        typed = pieces[0].lower()
        near = process.extract(typed, self._known, scorer=OSA.distance, score_cutoff=1)
        meant = [word for word, *_ in near if word[0] == typed[0] and word[-1] == typed[-1]]
        is_typo = len(meant) == 1 and len(typed) > 4 and typed not in real_words
        if not (found := is_typo and self._next([meant[0], *pieces[1:]], own)):
            raise Unclear
        return found


def _new_name(pieces: list[str]) -> tuple[int, Word | None]:
    """Return the name that follows a token's figures, as in `a 1/1 Bone Pile token`."""
    name: list[str] = []
    for piece in pieces:
        if not piece.isalpha() or piece.lower() in _NOT_IN_A_NAME:
            break
        name.append(piece)
    is_name = name and len(name) <= 3 and (len(name) == 1 or all(w[0].isupper() for w in name))
    return (len(name), ("NAME", " ".join(name).title())) if is_name else (0, None)


def _spelt(phrase: str) -> str:
    return " ".join(_PIECE.findall(phrase.replace("-", " ").lower()))


def _plural_of(noun: str) -> str:
    return f"{noun[:-3]}men" if noun.endswith("man") else plural(2, noun).removeprefix("2 ")


def is_explained_by(keyword: str, reminder: str, patterns: Mapping[str, str]) -> bool:
    """Return whether an explanation in brackets agrees with the game's meaning of a keyword."""
    has_figure = any(map(str.isdigit, reminder))
    return not has_figure and bool(re.fullmatch(patterns.get(keyword, "(?!)"), reminder.lower()))

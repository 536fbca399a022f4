"""Cuts a line into names, numbers, known words and unknown ones."""

from collections.abc import Container, Iterator, Mapping, Sequence

import msgspec
from rapidfuzz import process
from rapidfuzz.distance import OSA

from referee.core.grammar.names import Option
from referee.core.grammar.sentences.english import Role, words_and_marks
from referee.core.grammar.sentences.lexicon import Lexicon, Names
from referee.core.values.records import Seat
from referee.core.values.text import LONG_LINE, Words, is_slip, key
from referee.core.values.word_endings import ending_of, singulars

EVERY = 0  # The count of `all my Archers`.

_LONGEST_PHRASE = 6


class Token(msgspec.Struct, frozen=True):
    text: str
    role: Role
    senses: frozenset[str] = frozenset()
    names: tuple[str, ...] = ()
    """The names that it may stand for. With none it is a player, and so anything of theirs."""
    owners: frozenset[Seat] | None = None
    tag: int | None = None
    count: int = 1
    is_plural: bool = False
    spelling: str = "whole"
    """Whether a name is `whole`, only a `part`, or has a `typo`, as a verb may too."""

    @property
    def small_number(self) -> int:
        """The value as a count or a tag, or 0 if it can be neither."""
        return int(self.text) if self.text.isdecimal() and len(self.text) < 3 else 0

    def means(self, option: Option) -> bool:
        if not self.names:  # What is hidden has no known names, as a number in a hand has not.
            return option.owner in (self.owners or ()) or key(option.name) == key(self.text)
        fits = option.owner in (self.owners or [option.owner]) and self.tag in (None, option.tag)
        return option.name in self.names and (fits or (option.owner, option.tag) == (None, None))

    def is_same(self, other: "Token") -> bool:
        """Return whether it names the other again, as the `Super Sonic` that Sonic becomes does."""
        return any(own == it or own.endswith(f" {it}") for own in self.names for it in other.names)

    def among(self, offered: Mapping[str, Sequence[Option]]) -> list[Option]:
        return [o for name in self.names or offered for o in offered.get(name, ()) if self.means(o)]


def tokens_of(text: str, lexicon: Lexicon, names: Names, common: Container[str]) -> list[Token]:
    """Return a line's tokens, taking each rare word that is nearly a name or a verb for that."""
    words = words_and_marks(text)
    tokens = list(_cut(words, lexicon, names, common))
    rare = {t.text for t in tokens if t.role == "unknown" and t.text not in common}
    known = sorted(word for word in lexicon.verbs | names.words if " " not in word) if rare else []
    if not (mends := {typed: word for typed in rare if (word := _meant(typed, known))}):
        return tokens
    tokens = list(_cut([mends.get(word, word) for word in words], lexicon, names, common))
    mended = [token for token in tokens if set(mends.values()).intersection(token.text.split())]
    return [msgspec.structs.replace(t, spelling="typo") if t in mended else t for t in tokens]


def _cut(words: Words, lexicon: Lexicon, names: Names, common: Container[str]) -> Iterator[Token]:
    """Yield the longest phrase at each place; of two as long, the name, unless it is a keyword."""
    while words:
        runs = (words[:length] for length in range(min(len(words), _LONGEST_PHRASE), 0, -1))
        found = (_token(run, lexicon, names, common) for run in runs)
        token = next(filter(None, found), Token(words[0], "unknown"))
        yield token
        words = words[token.text.count(" ") + 1 :] if token.role != "number" else words[1:]


def _token(words: Words, lexicon: Lexicon, names: Names, common: Container[str]) -> Token | None:
    text, joined = " ".join(words), "".join(words)
    (role, senses), whole = lexicon.look_up(text, joined), tuple(names.whole.get(joined, ()))
    if len(words) == 1 and text[-1].isdigit():
        return Token(text, "number", senses, whole)
    if whole and senses.isdisjoint(lexicon.keywords):
        return Token(text, "name", senses, whole)
    if role != "unknown":
        return Token(text, role, senses)
    stems = singulars(joined) if words[-1] != "s" else ()
    if plural := tuple(name for stem in stems for name in names.whole.get(stem, ())):
        return Token(text, "name", names=plural, is_plural=True)
    for stem in filter(names.parts.get, (joined, *stems) if len(words) == 1 else ()):
        # A `common` word such as `man` is no abbreviation, though it may be one word of a name.
        is_word = text in common or any(verb.startswith(text) for verb in lexicon.keywords)
        if stem in names.words or not is_word:
            part = tuple(names.parts[stem])
            return Token(text, "name", names=part, is_plural=stem != joined, spelling="part")
    return None


def _meant(typed: str, known: Sequence[str]) -> str | None:
    """Return the known word that `typed` is a typo for. A past tense is none."""
    near = process.extract(typed, known, scorer=OSA.distance, score_cutoff=2)
    slips = (word for word, *_ in near if word[0] == typed[0] and is_slip(typed, word, LONG_LINE))
    return next(slips, None) if len(typed) > 3 and ending_of(typed) != "ed" else None

"""Finds which person a typed name means. Commands and moves all ask this one matcher.

A name is exact if it differs from a person's only in case. It is near if it also differs in accents
or punctuation, as `sam` does from `sam_`, or if it is only the beginning of theirs. An exact name
always means its owner. A near name will do to show something, but never to act against anyone.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache

from referee.core.values.errors import Refusal
from referee.core.values.text import (
    Words,
    abbreviates,
    did_you_mean,
    key,
    listing,
    matching,
    quoted,
    split,
)

_DECORATED = re.compile(r"@?(.+?)(?::\S+)?[.,:!]*")
"""A name as people and their clients dress it: `@sam`, `sam:`, or `@sam:example.org`."""
_IN_A_NICK = r"[\w\-\[\]{}\\|^`]"


def folded(name: str) -> str:
    """Return the name case-folded and Unicode-normalised (NFKC), for comparing names."""
    return unicodedata.normalize("NFKC", name).casefold()


class PersonNames:
    """The names of some people, who are known by their places in `names`.

    `nicks` are what their networks call them now, in the same order.
    """

    def __init__(self, names: Sequence[str], nicks: Sequence[str] = ()) -> None:
        self.names = names
        self.nicks = nicks or names

    def exactly(self, typed: str) -> list[int]:
        """Return the indices of people with this name or nick, preferring an exact-case match."""
        bare = _DECORATED.fullmatch(typed.strip())
        for text in (typed, bare[1] if bare else typed):
            for spelling in (str, folded):
                for names in (self.names, self.nicks):
                    wanted = spelling(text)
                    if found := [at for at, name in enumerate(names) if spelling(name) == wanted]:
                        return found
        return []

    def nearly(self, typed: str) -> list[int]:
        """Return the indices of exact matches or, failing that, of loose or prefix matches."""
        bare = _DECORATED.fullmatch(typed.strip())
        wanted = key(bare[1] if bare else typed)
        return self.exactly(typed) or matching(wanted, range(len(self.names)), self._spellings)

    def one(self, typed: str, where: str, *, must_be_exact: bool) -> int:
        """Return the index of the one person named, or raise a `Refusal` that suggests names."""
        found = self.exactly(typed) if must_be_exact else self.nearly(typed)
        if len(found) == 1:
            return found[0]
        if near := [self.names[at] for at in self.nearly(typed)]:
            hint = f" Did you mean {listing(near, 'or', 8)}?"
        else:
            everyone = listing(self.names, most=8) or "none"
            hint = did_you_mean(typed, self.names) or f" The players are {everyone}."
        raise Refusal(f"{quoted(typed)} names no one player in {where}.{hint}")

    # Names inside a line

    @property
    def are_confusable(self) -> bool:
        """Whether two people's names become the same once split into normalised words."""
        return self._confusable is not None

    def words_of(self, text: str) -> list[str]:
        """Split a line into words, keeping whole any name that would then look like another."""
        if not self._confusable:
            return split(text)
        words = []
        for place, piece in enumerate(self._confusable.split(text)):
            is_a_name = place % 2 == 1
            words += [folded(piece)] if is_a_name else split(piece)
        return words

    def spelt_by(self, words: Words) -> list[int]:
        """Return the indices of the people whose whole name or nick the words spell."""
        typed = key(" ".join(words))
        if typed not in self._by_key:
            return []
        return self.exactly(" ".join(words)) or self._by_key[typed]

    def named_in(self, text: str) -> list[int]:
        """Return the person's index for each exact name in the text, in order of appearance."""
        return [at for name in self._any_name.findall(text) for at in self.exactly(name)]

    def nearly_named_in(self, text: str) -> set[int]:
        """Return the indices of people named in the text only by a part or prefix of a name."""
        words = split(text)
        near = {
            at
            for part, owners in self._by_part.items()
            for word in words
            if word == part or abbreviates(word, part)
            for at in owners
        }
        return near.difference(self.named_in(text)) if near else near

    def _spellings(self, at: int) -> set[str]:
        return {self.names[at], self.nicks[at]}

    @cached_property
    def _by_key(self) -> dict[str, list[int]]:
        owners: dict[str, list[int]] = {}
        for at in range(len(self.names)):
            for name in set(map(key, self._spellings(at))):
                owners.setdefault(name, []).append(at)
        return owners

    @cached_property
    def _by_part(self) -> dict[str, set[int]]:
        owners = {name: set(places) for name, places in self._by_key.items()}
        for at in range(len(self.names)):
            for word in filter(str.isalpha, split(" ".join(self._spellings(at)))):
                owners.setdefault(word, set()).add(at)
        return owners

    @cached_property
    def _any_name(self) -> re.Pattern[str]:
        return _any_of([*self.names, *self.nicks])

    @cached_property
    def _confusable(self) -> re.Pattern[str] | None:
        names = [name for name in (*self.names, *self.nicks) if len(self._by_key[key(name)]) > 1]
        return _any_of(names) if names else None


def _any_of(names: Iterable[str]) -> re.Pattern[str]:
    longest_first = sorted(set(filter(None, names)), key=len, reverse=True)
    either = "|".join(map(re.escape, longest_first))
    return re.compile(f"(?<!{_IN_A_NICK})({either})(?!{_IN_A_NICK})", re.IGNORECASE)


@lru_cache(maxsize=256)
def person_names(names: tuple[str, ...], nicks: tuple[str, ...] = ()) -> PersonNames:
    """Return a lookup of people by name or nick, cached so that it is indexed only once."""
    return PersonNames(names, nicks)

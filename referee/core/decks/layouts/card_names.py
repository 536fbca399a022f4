"""The names that a list may use, indexed so that a long list is read quickly."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping
from itertools import islice, takewhile

from referee.core.values.text import LONG_LINE, abbreviates, is_slip, key


class CardNames:
    """An index of cards' names, whose methods take what was typed as a `key`.

    `aliases` has every card, and `kinds` says what each is, such as "minion".
    """

    def __init__(self, aliases: Mapping[str, Iterable[str]], kinds: Mapping[str, str]) -> None:
        self.all = list(aliases)
        self.kind_of = {name: key(kind) for name, kind in kinds.items()}
        self.kinds = frozenset(self.kind_of.values())
        self._by_key: dict[str, list[str]] = {}
        for name, others in aliases.items():
            for spelling in {key(name), *map(key, others)}:
                self._by_key.setdefault(spelling, []).append(name)
        self._keys = sorted(self._by_key)

    def in_full(self, typed: str) -> list[str]:
        """Return the cards of which this is a whole name or alias."""
        return self._by_key.get(typed) or self._by_key.get(typed.removeprefix("the"), [])

    def begun(self, typed: str) -> list[str]:
        later = islice(self._keys, bisect_left(self._keys, typed), None)
        keys = takewhile(lambda full: full.startswith(typed), later)
        names = (name for full in keys if abbreviates(typed, full) for name in self._by_key[full])
        return list(dict.fromkeys(names))

    def is_misspelt(self, typed: str) -> bool:
        alike = (full for full in self._keys if abs(len(full) - len(typed)) <= 2)
        return any(is_slip(typed, full, LONG_LINE) for full in alike)

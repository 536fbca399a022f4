"""Parses a sentence's tokens by `english.lark`, into the parts of a `Phrase`.

Lark reads the grammar. Its own Earley parser would take 70 ms for a sentence, so the rules are
searched here instead, leaving out all that need a word which the sentence does not have.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, NamedTuple

from referee.core.card_text.words import Word
from referee.core.contract.card_english import Unclear

Parts = dict[str, Any]

_TERMINALS = "NUMBER SIGNED PERCENT BODY CHANGES COPIES STAT NOUN NOUNS KEYWORD ELEMENT NAME SELF"
_MOST_WORDS = 45
_MOST_PARSES = 200
"""The most ways in which one part of a sentence may be read, which bounds the work on it."""


class _Rule(NamedTuple):
    symbols: tuple[str, ...]
    words: frozenset[str]
    """The terminals among its symbols."""
    own: Parts
    """The key that its alias gives."""
    inner_name: str
    """The name under which its parts are an inner phrase, or none if they are its parent's."""


class _Grammar(NamedTuple):
    rules: Mapping[str, Sequence[_Rule]]
    literals: frozenset[str]


@cache
def _grammar() -> _Grammar:
    from lark import Lark

    text = files(__package__).joinpath("english.lark").read_text("utf-8")
    compiled = Lark(f"{text}\n%declare {_TERMINALS}", lexer="basic")
    words = {terminal.name: terminal.pattern.value for terminal in compiled.terminals}
    rules = defaultdict(list)
    for rule in compiled.rules:
        name = f"<{rule.origin.name}>"
        symbols = [
            words.get(s.name, s.name) if s.is_term else f"<{s.name}>" for s in rule.expansion
        ]
        if symbols[:1] == [name]:  # A repetition, which a search from the left must take this way.
            symbols = [*symbols[1:], name]
        key, _, value = (rule.alias or "").partition("__")
        own = {key: int(value) if value.isdecimal() else value} if key else {}
        is_inner = not (rule.alias or rule.origin.name.startswith("_"))
        terminals = frozenset(symbol for symbol in symbols if not symbol.startswith("<"))
        rules[name].append(_Rule(tuple(symbols), terminals, own, name[1:-1] if is_inner else ""))
    return _Grammar(rules, frozenset(words.values()))


def literals() -> frozenset[str]:
    """Return the words that the grammar spells out."""
    return _grammar().literals


@lru_cache(maxsize=4096)
def parses_of(words: tuple[Word, ...]) -> list[Parts]:
    """Return each different meaning that the grammar finds in a sentence, or raise `Unclear`."""
    if len(words) > _MOST_WORDS:
        raise Unclear
    found = _Search(words).read("<start>", 0)
    return [parts["start"][0] for end, parts in found if end == len(words)]


class _Search:
    def __init__(self, words: Sequence[Word]) -> None:
        self._words, self._kinds = words, {kind for kind, _ in words}
        self._usable: dict[str, list[_Rule]] = {}
        self._found: dict[tuple[str, int], list[tuple[int, Parts]]] = {}

    def read(self, symbol: str, start: int) -> list[tuple[int, Parts]]:
        """Return each end that a symbol can have from a place, with what it gives its phrase."""
        if not symbol.startswith("<"):
            kind, value = self._words[start] if start < len(self._words) else ("", None)
            return [(start + 1, {} if value is None else {kind.lower(): value})] * (kind == symbol)
        if symbol not in self._usable:
            self._usable[symbol] = [r for r in _grammar().rules[symbol] if r.words <= self._kinds]
        if (symbol, start) not in self._found:
            found = self._found[symbol, start] = []
            for each in (each for rule in self._usable[symbol] for each in self._by(rule, start)):
                if each not in found:
                    found.append(each)
        return self._found[symbol, start]

    def _by(self, rule: _Rule, start: int) -> list[tuple[int, Parts]]:
        ways = [(start, rule.own)]
        for symbol in rule.symbols:
            longer = (
                (end, (parts, more)) for at, parts in ways for end, more in self.read(symbol, at)
            )
            ways = [(end, whole) for end, two in longer if (whole := _merged(two)) is not None]
            if not ways:
                return []
            if len(ways) > _MOST_PARSES:
                raise Unclear
        return (
            [(end, {rule.inner_name: [parts]}) for end, parts in ways] if rule.inner_name else ways
        )


def _merged(pieces: Iterable[Parts]) -> Parts | None:
    """Return the pieces as one phrase, or `None` if two contradict each other."""
    whole: Parts = {}
    for name, part in (each for piece in pieces for each in piece.items()):
        if isinstance(part, list):
            whole[name] = [*whole.get(name, ()), *part]
        elif whole.setdefault(name, part) != part:
            return None
    return whole

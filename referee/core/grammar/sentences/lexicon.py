"""The words that are known without a match: English's, and a game's own."""

from collections.abc import Iterable, Mapping
from dataclasses import astuple
from typing import NamedTuple

from referee.core.contract.game import Move, Synonyms
from referee.core.grammar.domains.between import Between
from referee.core.grammar.sentences import english
from referee.core.grammar.sentences.english import THESAURUS, Role
from referee.core.grammar.syntax import Form, Keyword
from referee.core.values.numerals import with_numerals
from referee.core.values.text import SHORTEST_PREFIX, split, squash


class Word(NamedTuple):
    role: Role
    senses: frozenset[str] = frozenset()
    """The game's words that it can be a form of: `hits` is `hit`."""


def words_of(text: str) -> list[str]:
    words = with_numerals(split(text))
    return [part for word in words for part in english.RESPELLINGS.get(word, [word])]


def phrases(listed: str) -> list[str]:
    """Return the phrases of a list that commas part, with their apostrophes and without."""
    both = [*listed.split(","), *listed.replace("'", "").split(",")]
    return [" ".join(words) for phrase in both if (words := words_of(phrase))]


MARKS = (".", "?", "...", "*", '"', ":)")
"""The words that stand for punctuation and emoji."""
_ENGLISH = {phrase: role for role, listed in english.WORDS.items() for phrase in phrases(listed)}
_ENGLISH |= {",": Role.AND, "+": Role.AND, english.ARROW: Role.TOWARDS}
_ENGLISH |= dict.fromkeys(MARKS, Role.STOP)


class FormWords:
    """What a form's syntax and synonyms say of its fields, and of the words around them."""

    def __init__(self, form: Form, synonyms: Synonyms) -> None:
        self.form = form
        common = astuple(THESAURUS.get(form.verb, Synonyms()))
        self.sure, self.maybe, filler, self.last = (
            frozenset(phrases(",".join(both)))
            for both in zip(astuple(synonyms), common, strict=True)
        )
        keywords = [[p.keys for p in each if isinstance(p, Keyword)] for each in form.patterns]
        self.keywords = frozenset(key for each in keywords for keys in each for key in keys)
        verbs = [{keys for keys in each if not _are_prepositions(keys)} for each in keywords]
        self.calls = [call for call in verbs if call and not any(less < call for less in verbs)]
        """For each of its syntaxes, the keywords that it cannot do without."""
        self.verbs = self.sure | self.maybe | {k for call in self.calls for ks in call for k in ks}
        self.known = self.verbs | self.keywords | filler | self.last

        order = [slot for group in form.groups for slot in group.slots()]
        self.amounts = {field.name for field in form.fields if isinstance(field.domain, Between)}
        named = [name for name in order if name not in self.amounts]
        self.doer = self._doer(named)
        self.object = next((name for name in named if name != self.doer), None)

    def _doer(self, named: list[str]) -> str | None:
        """Return the field that comes just before the verb, if any does."""
        for first, second, *_ in (pattern for pattern in self.form.patterns if len(pattern) > 1):
            if first in named and isinstance(second, Keyword) and second.keys[0] in self.verbs:
                return str(first)
        return None


def _are_prepositions(keys: Iterable[str]) -> bool:
    return all(_ENGLISH.get(key) in english.PREPOSITIONS for key in keys)


def _role_of(phrase: str) -> Role:
    is_negated = not {"no", "not", "t", "dont", "wont"}.isdisjoint(phrase.split())
    return _ENGLISH.get(phrase, Role.NEGATION if is_negated else Role.GAME)


class Lexicon:
    """Every phrase that one game knows, with its role in English and its senses in the game."""

    def __init__(self, forms: Iterable[Form], synonyms: Mapping[type[Move], Synonyms]) -> None:
        self.forms = [FormWords(form, synonyms.get(form.move, Synonyms())) for form in forms]
        self.verbs = frozenset(verb for form in self.forms for verb in form.verbs)
        self.keywords = frozenset(key for form in self.forms for key in form.keywords)
        senses = {phrase: {phrase} for form in self.forms for phrase in form.known}
        for phrase in list(senses):
            first, space, rest = phrase.partition(" ")
            if _ENGLISH.get(first, Role.GAME) in (Role.GAME, Role.ANY_VERB) and first.isalpha():
                for inflected in english.inflections(first):
                    senses.setdefault(f"{inflected}{space}{rest}", set()).add(phrase)
        self.words = {
            phrase: Word(_role_of(phrase), frozenset(senses.get(phrase, ())))
            for phrase in _ENGLISH.keys() | senses.keys()
        }
        self.beginnings = _beginnings(phrase.replace(" ", "") for phrase in self.words)

    def word(self, spaced: str, joined: str) -> Word | None:
        """Look a phrase up. A keyword may be typed as one word or as several."""
        found = self.words.get(spaced)
        if spaced != joined and joined in self.keywords:
            senses = self.words[joined].senses | (found.senses if found else frozenset())
            return Word(found.role if found else Role.GAME, senses)
        return found


class Names:
    """Names that people may type in full, by one of their words, or by their first letters."""

    def __init__(self, spellings: Iterable[tuple[str, str]]) -> None:
        """Index pairs of a spelling, which may be an alias, and the name that it stands for."""
        self.whole: dict[str, dict[str, None]] = {}
        self.parts: dict[str, dict[str, None]] = {}
        self.words: set[str] = set()
        for spelling, name in spellings:
            words = [word for word in words_of(spelling) if word != ","]
            whole = squash(words)
            self.whole.setdefault(whole, {})[name] = None
            if len(words) > 1:  # `Mighty stands guard`
                self.whole.setdefault(squash([f"{words[0]}s", *words[1:]]), {})[name] = None
            self.words.update(filter(str.isalpha, words))
            for text in filter(str.isalpha, [whole, *words]):
                for length in range(SHORTEST_PREFIX, len(text) + 1):
                    self.parts.setdefault(text[:length], {})[name] = None
        self.beginnings = _beginnings([*self.whole, *self.parts])


def _beginnings(texts: Iterable[str]) -> frozenset[str]:
    return frozenset(text[:length] for text in texts for length in range(1, len(text) + 1))

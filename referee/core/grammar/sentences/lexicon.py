"""The words that are known without a match: English's, and a game's own."""

from collections.abc import Iterable, Mapping
from dataclasses import astuple
from itertools import pairwise
from typing import NamedTuple

from referee.core.contract.game import Move, Synonyms
from referee.core.grammar.domains.between import Between
from referee.core.grammar.sentences import english
from referee.core.grammar.sentences.english import Role
from referee.core.grammar.sentences.thesaurus import THESAURUS
from referee.core.grammar.syntax import Form, Keyword
from referee.core.values.text import SHORTEST_PREFIX, split, squash


class Word(NamedTuple):
    role: Role
    senses: frozenset[str] = frozenset()
    """The game's words that it can be a form of: `hits` is `hit`."""


def words_of(text: str) -> list[str]:
    return [part for word in split(text) for part in english.RESPELLINGS.get(word, [word])]


def phrases(listed: str) -> list[str]:
    """With their apostrophes, and without."""
    both = [*listed.split(","), *listed.replace("'", "").split(",")]
    return [" ".join(words) for phrase in both if (words := words_of(phrase))]


_ENGLISH = {phrase: role for role, listed in english.WORDS.items() for phrase in phrases(listed)}
_ENGLISH |= {",": Role.AND, "+": Role.AND, english.ARROW: Role.TOWARDS}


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
        """Each is the keywords that one of its syntaxes cannot do without."""
        self.verbs = self.sure | self.maybe | {k for call in self.calls for ks in call for k in ks}
        self.known = self.verbs | self.keywords | filler | self.last
        self.amount_cues = (self.keywords | set(phrases(synonyms.filler))) - self.verbs

        order = [slot for group in form.groups for slot in group.slots()]
        self.amounts = {field.name for field in form.fields if isinstance(field.domain, Between)}
        named = [name for name in order if name not in self.amounts]
        self.doer = self._doer(named)
        self.object = next((name for name in named if name != self.doer), None)
        self.introducers: dict[str, set[str]] = {name: set() for name in order}
        """The keywords that come just before each field, verbs apart."""
        for before, part in (pair for pattern in form.patterns for pair in pairwise(pattern)):
            if isinstance(before, Keyword) and isinstance(part, str):
                self.introducers[part] |= set(before.keys) - self.verbs

    def _doer(self, named: list[str]) -> str | None:
        """The field that comes just before the verb."""
        for first, second, *_ in (pattern for pattern in self.form.patterns if len(pattern) > 1):
            if first in named and isinstance(second, Keyword) and second.keys[0] in self.verbs:
                return str(first)
        return None


def _are_prepositions(keys: Iterable[str]) -> bool:
    return all(_ENGLISH.get(key) in english.PREPOSITIONS for key in keys)


class Lexicon:
    def __init__(self, forms: Iterable[Form], synonyms: Mapping[type[Move], Synonyms]) -> None:
        self.forms = [FormWords(form, synonyms.get(form.move, Synonyms())) for form in forms]
        self.verbs = frozenset(verb for form in self.forms for verb in form.verbs)
        self.has_amounts = any(form.amounts for form in self.forms)
        self.keywords = frozenset(key for form in self.forms for key in form.keywords)
        senses = {phrase: {phrase} for form in self.forms for phrase in form.known}
        for phrase in list(senses):
            first, space, rest = phrase.partition(" ")
            if _ENGLISH.get(first, Role.GAME) in (Role.GAME, Role.ANY_VERB) and first.isalpha():
                for inflected in english.inflections(first):
                    senses.setdefault(f"{inflected}{space}{rest}", set()).add(phrase)
        self.words = {
            phrase: Word(_ENGLISH.get(phrase, Role.GAME), frozenset(senses.get(phrase, ())))
            for phrase in _ENGLISH.keys() | senses.keys()
        }
        self.beginnings = _beginnings(phrase.replace(" ", "") for phrase in self.words)

    def only(self, role: Role) -> set[str]:
        """The phrases of that role to which the game gives no meaning."""
        return {phrase for phrase, word in self.words.items() if word == Word(role)}

    def word(self, spaced: str, joined: str) -> Word | None:
        """A keyword may be typed as one word or several, as it may in the declared forms."""
        found = self.words.get(spaced)
        if spaced != joined and joined in self.keywords:
            senses = self.words[joined].senses | (found.senses if found else frozenset())
            return Word(found.role if found else Role.GAME, senses)
        return found


class Names:
    """Names that people may type in full, by one of their words, or by their first letters."""

    def __init__(self, spellings: Iterable[tuple[str, str]]) -> None:
        """Each is a name or an alias, with the name that it stands for."""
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

"""The words and names that a line is searched for."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import astuple
from itertools import pairwise

from referee.core.contract.game import Synonyms
from referee.core.grammar.domains.between import Between
from referee.core.grammar.sentences import english
from referee.core.grammar.sentences.english import PREPOSITIONS, ROLES, Role, phrases
from referee.core.grammar.syntax import Form, Keyword
from referee.core.values.text import SHORTEST_PREFIX, squash
from referee.core.values.word_endings import inflections


class FormWords:
    """What a form's syntax and synonyms say of its fields, and of the words around them."""

    def __init__(self, form: Form, synonyms: Synonyms, sense: str) -> None:
        """`sense` is the verb by which the thesaurus and the models know the move."""
        self.form, self.sense, usual = form, sense, english.THESAURUS.get(sense, Synonyms())
        lists = zip(astuple(synonyms), astuple(usual), strict=True)
        self.sure, self.maybe, filler, self.last = (set(phrases(",".join(two))) for two in lists)
        keywords = [[p.keys for p in each if isinstance(p, Keyword)] for each in form.patterns]
        self.keywords = {key for each in keywords for keys in each for key in keys}
        verbs = [{ks for ks in each if ROLES.get(ks[0]) not in PREPOSITIONS} for each in keywords]
        self.calls = [call for call in verbs if call and not any(less < call for less in verbs)]
        """For each of its syntaxes, the keywords that it cannot do without."""
        self.verbs = self.sure | self.maybe | {k for call in self.calls for ks in call for k in ks}
        self.known = self.verbs | self.keywords | filler | self.last

        self.amounts = {field.name for field in form.fields if isinstance(field.domain, Between)}
        named = [n for group in form.groups for n in group.slots() if n not in self.amounts]
        openings = (pattern[:2] for pattern in form.patterns if len(pattern) > 1)
        before_verb = [a for a, b in openings if isinstance(b, Keyword) and b.keys[0] in self.verbs]
        pairs = (pair for pattern in form.patterns for pair in pairwise(pattern))
        self.cues = [(b, {*a.keys} - self.verbs) for a, b in pairs if isinstance(a, Keyword)]
        """Parts of its syntax, each with the keywords other than verbs that come just before it."""
        self.doer = next((name for name in named if name in before_verb), None)
        self.object = next((name for name in named if name != self.doer), None)


class Lexicon:
    """Every phrase that one game knows, with the words of the game that it can be a form of."""

    def __init__(self, forms: Iterable[FormWords]) -> None:
        self.forms = [words for words in forms if not words.form.texts]
        self.verbs = {verb for form in self.forms for verb in form.verbs}
        self.keywords = {key for form in self.forms for key in form.keywords}
        self.senses: dict[str, frozenset[str]] = {}
        for phrase in {phrase for form in self.forms for phrase in form.known}:
            first, space, rest = phrase.partition(" ")
            is_verb = first.isalpha() and first not in ROLES
            for word in (first, *inflections(first)) if is_verb else [first]:
                spelt = f"{word}{space}{rest}"
                self.senses[spelt] = self.senses.get(spelt, frozenset()) | {phrase}

    def look_up(self, spaced: str, joined: str) -> tuple[Role, frozenset[str]]:
        """Return a phrase's role and senses. A keyword may be typed as one word or as several."""
        senses = self.senses.get(spaced, frozenset())
        senses |= self.senses[joined] if joined in self.keywords else frozenset()
        if senses and spaced not in ROLES:
            is_negated = not {"no", "not", "t", "dont", "wont"}.isdisjoint(spaced.split())
            return "negation" if is_negated else "game", senses
        return ROLES.get(spaced, "unknown"), senses


class Names:
    """Names that people may type in full, by one of their words, or by their first letters."""

    def __init__(self, spellings: Iterable[tuple[str, str]]) -> None:
        """Index pairs of a spelling, which may be an alias, and the name that it stands for."""
        self.whole: dict[str, dict[str, None]] = defaultdict(dict)
        self.parts: dict[str, dict[str, None]] = defaultdict(dict)
        self.words: set[str] = set()
        for spelling, name in sorted(spellings):
            words = [word for word in english.words_of(spelling) if word != ","]
            self.whole[squash(words)][name] = None
            if len(words) > 1:  # `Mighty stands guard`
                self.whole[squash([f"{words[0]}s", *words[1:]])][name] = None
            self.words.update(filter(str.isalpha, words))
            for text in filter(str.isalpha, [squash(words), *words]):
                for length in range(SHORTEST_PREFIX, len(text) + 1):
                    self.parts[text[:length]][name] = None

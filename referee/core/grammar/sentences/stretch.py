"""A clause as one form would take it: its verb, and what its other words cost."""

from collections.abc import Collection, Sequence
from enum import IntEnum

from referee.core.grammar.sentences.english import ARROW, PREPOSITIONS, YES_AND_NO, Role
from referee.core.grammar.sentences.lexicon import FormWords
from referee.core.grammar.sentences.position import Position
from referee.core.grammar.sentences.tokens import Token

MOST_STRAYS = 2
DOUBTFUL = 4
"""With this many liberties, a move is offered rather than played."""

MENTIONS = (Role.NAME, Role.NUMBER, Role.ALL)
_TRANSPARENT = (Role.GLUE, Role.POLITE, Role.OWNER, Role.ORDINAL)

Slots = dict[str, tuple[int, ...]]
"""For each field, where its mentions are in the clause."""


class Verb(IntEnum):
    """What stands for the verb, by the liberties that it takes."""

    DECLARED = 0
    SYNONYM = 1
    NONE = 2
    MAYBE = DOUBTFUL


class Stretch:
    def __init__(self, words: FormWords, tokens: Sequence[Token], position: Position) -> None:
        self.words, self.form, self.tokens, self.position = words, words.form, tokens, position
        position.effort.spend(1 + len(tokens) // 4)
        self.mentions = [at for at, token in enumerate(tokens) if token.role in MENTIONS]
        self.verb, self.verb_at = self._find_verb()
        self.strays = sum(token.is_typo for token in tokens)
        self.liberties = 0
        if self.verb_at == 1 and tokens[0].text in ("the", "that", "this", "your"):
            self.strays += 1  # It is a noun: "the end".
        is_after_am = self.verb_at and tokens[self.verb_at - 1].text in ("i m", "im", "i am")
        if is_after_am and self.form.fields and not self.verb_word.endswith("ing"):
            self.strays += MOST_STRAYS + 1  # It is a passive: "I'm hit".
        for at, token in enumerate(tokens):
            if token.role not in MENTIONS:
                self._weigh(at, token)

    @property
    def verb_word(self) -> str:
        return "" if self.verb_at is None else self.tokens[self.verb_at].text.split()[0]

    @property
    def has_arrow(self) -> bool:
        return any(token.text == ARROW for token in self.tokens)

    def places_of(self, senses: Collection[str]) -> list[int]:
        return [at for at, token in enumerate(self.tokens) if not token.senses.isdisjoint(senses)]

    def is_known(self, token: Token | None) -> bool:
        return token is not None and not token.senses.isdisjoint(self.words.known)

    def is_possessive(self, at: int) -> bool:
        """The `s` of `Sonic's Spin Dash`, but not that of `Sonic's attacking`."""
        if not 0 < at < len(self.tokens) - 1 or self.tokens[at].text != "s":
            return False
        before, after = self.tokens[at - 1], self.tokens[at + 1]
        return before.role is Role.NAME and not after.text.endswith("ing")

    def stands_for_a_name(self, at: int) -> bool:
        """`the first` or `the other`, as a further item of a list."""
        if self.tokens[at].text != "the" or self.tokens[at - 1].role not in (Role.AND, Role.THEN):
            return False
        following = self.beside(at, 1)
        return following is None or not (following.role is Role.NAME or self.is_known(following))

    def beside(self, at: int, step: int) -> Token | None:
        """The nearest word on that side that is more than glue."""
        at += step
        while 0 <= at < len(self.tokens):
            token = self.tokens[at]
            if token.role not in _TRANSPARENT or token.senses & self.words.keywords:
                return token
            at += step
        return None

    def _find_verb(self) -> tuple[Verb, int | None]:
        words = self.words
        places, maybe = self.places_of(words.verbs), self.places_of(words.maybe)
        if any(all(map(self.places_of, call)) for call in words.calls):
            return Verb.DECLARED, places[0]
        if places and all(self.tokens[at].text in YES_AND_NO for at in places):
            return Verb.SYNONYM if self.position.is_bare_answer else Verb.MAYBE, places[0]
        if self.places_of(words.sure) or len(maybe) > 1:
            return Verb.SYNONYM, places[0]
        if (at := self._parted_verb()) is not None:
            return Verb.SYNONYM, at
        if maybe:
            return Verb.MAYBE, maybe[0]
        if self.position.choosing == [self.form.move] and words.doer is None:
            for at, token in enumerate(self.tokens):
                if self._is_free_verb(token):
                    return Verb.SYNONYM, at
        return Verb.NONE, None

    def _parted_verb(self) -> int | None:
        """The `get` of `get Naga out`."""
        particle = self.tokens[-1].text if self.tokens else ""
        for at, token in enumerate(self.tokens[:-2]):
            if any(f"{verb} {particle}" in self.words.sure for verb in (token.text, *token.senses)):
                return at
        return None

    def _is_free_verb(self, token: Token) -> bool:
        """`take` or `use`, where no move that is open has it for its verb."""
        return token.role is Role.ANY_VERB and token.senses.isdisjoint(self.position.open_verbs)

    def _weigh(self, at: int, token: Token) -> None:
        role, names_something = token.role, bool(self.mentions and self.form.fields)
        if at == self.verb_at:
            self.liberties += self._cost_of_ongoing(at)
        elif self.is_known(token) or role in (Role.POLITE, Role.AND, Role.THEN):
            pass
        elif role in (Role.HEDGE, Role.DOUBT):
            self.liberties += DOUBTFUL if role is Role.DOUBT else 2 * (not self.is_possessive(at))
        elif role in (Role.TALK, Role.REMARK) or not names_something:
            self.strays += MOST_STRAYS + 1
        elif role in (Role.OWNER, Role.ORDINAL) or self._is_spare_verb(at):
            self.liberties += 1
        elif role is Role.GLUE:  # The `off` of `take the gloves off` is another move's verb.
            self.strays += not token.senses.isdisjoint(self.position.open_verbs)
        elif role not in PREPOSITIONS:
            self.strays += 1

    def _is_spare_verb(self, at: int) -> bool:
        """One that means little, or another move's, as in `Sonic finishes Amy with Lazor`."""
        if self._is_free_verb(self.tokens[at]):
            return True
        is_verb = (
            self.tokens[at].role is Role.GAME and self.tokens[at].senses & self.position.open_verbs
        )
        has_means = any(token.role is Role.WITH for token in self.tokens[at:])
        has_target = len(self.form.fields) - len(self.words.amounts) > 2
        return bool(is_verb) and has_means and has_target and self.verb is Verb.NONE

    def _cost_of_ongoing(self, at: int) -> int:
        """`playing Thor` is a move, while `Thor attacking Geb` may be only a thought."""
        if self.verb_word == "is":
            return 2
        if not self.verb_word.endswith("ing") or self.verb_word in self.words.verbs:
            return 0
        return DOUBTFUL if at and self.tokens[at - 1].role is Role.NAME else 1

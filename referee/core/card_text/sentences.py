"""Cuts a card's text into sentences, and decides which of them are automated."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import TypeVar

from referee.core.card_text.parsing import Parts, literals, parses_of
from referee.core.card_text.words import Lexicon, is_explained_by
from referee.core.contract.card_english import Phrase, Unclear, Vocabulary
from referee.core.values.text import split

T = TypeVar("T")
Interpret = Callable[[Phrase, Sequence[T]], list[T]]

_BY_HAND = re.compile(r"\bBy hand: ")
_FLAVOUR = re.compile(
    r'(?:^|(?<=[.!?] ))(?:"[^"]*"[.!]?(?: ?[-~] ?[\w ]{1,30})?|flavou?r(?: text)?:.*)$',
    re.IGNORECASE | re.MULTILINE,
)
_SENTENCE = re.compile(r"(?:\([^()\n]*\)|[^.!?\n]|[.!?](?![ \n]|$))+[.!?]*")
_REMINDER = re.compile(r"(?P<keyword>[a-z ]+?)\.? ?\((?P<reminder>[^()]*)\)", re.IGNORECASE)
_LOOKS_BACK = re.compile(
    r"\b(?:its?|they|them|their|that|those|these|this way|instead|otherwise|then|if|unless|also"
    r"|again|too|else|only|once|s?he|his|her|him|target|heads|tails|same|extra|additional|twice"
    r"|this|cancel|may|except|but|plus|more|less|damage|\d+"
    r"|double|repeat|both|effect|ability|lasts?|ignores?|can ?'?(?:no)?t|doesn'?t|does not)\b",
    re.IGNORECASE,
)
_OWN_TRIGGER = re.compile(
    r"when(ever)? (you|this|an?)\b|at the (start|end)|deathrattle|battlecry", re.IGNORECASE
)


class Sentences:
    """Reads the sentences of one batch of cards."""

    def __init__(
        self, vocabulary: Vocabulary, names: Iterable[str], real_words: Collection[str]
    ) -> None:
        self._vocabulary, self._real_words = vocabulary, real_words
        self._lexicon = Lexicon(literals(), vocabulary, names)

    def rules(
        self, text: str, own_name: str, interpret: Interpret[T], *, is_trusted: bool
    ) -> tuple[list[T], str]:
        """Return the meanings of the automated sentences, and the others as they were written.

        An unclear sentence takes with it all before it that it may refer to, and all after it that
        may be governed by it. Unless the text `is_trusted`, all of it is by hand.
        """
        text, *marked = _BY_HAND.split(_FLAVOUR.sub("", text), 1)
        sentences = self._cut(text, own_name)
        meanings: dict[int, list[T]] = {}
        anchors: set[int] = set()
        """The sentences that need no other before them."""
        keywords: set[int] = set()
        for at, sentence in enumerate(sentences if is_trusted else ()):
            earlier = [each for meaning in meanings.values() for each in meaning]
            try:
                parts, meaning = self._read(sentence, own_name, interpret, earlier)
            except Unclear:
                is_after_keywords = at - 1 in keywords and not _shares_a_word(sentences, at)
                if _looks_back(sentence) and not is_after_keywords:
                    _drop_last_run(meanings, anchors, at)
                continue
            if _is_keywords(parts):
                keywords.add(at)
            if "trigger" in parts or at in keywords:
                anchors.add(at)
            is_listed = any(":" in each[-1:] or "choose" in each.lower() for each in sentences[:at])
            if len(meanings) == at or ((at in anchors or at - 1 in meanings) and not is_listed):
                meanings[at] = meaning
        left = [sentence for at, sentence in enumerate(sentences) if at not in meanings]
        by_hand = " ".join(map(_with_stop, [*left, *map(str.strip, marked)]))
        automated = [each for meaning in meanings.values() for each in meaning]
        return automated, " ".join(by_hand.split())

    def _cut(self, text: str, own_name: str) -> list[str]:
        """Return a text's sentences. A line with no stop runs on, unless both can stand apart."""
        sentences: list[str] = []
        for piece in filter(None, map(str.strip, _SENTENCE.findall(text))):
            is_open = sentences and not sentences[-1].endswith((".", "!", "?", ")"))
            if is_open and not self._are_apart(sentences[-1], piece, own_name):
                sentences[-1] += f" {piece}"
            else:
                sentences.append(piece)
        return sentences

    def _are_apart(self, first: str, second: str, own_name: str) -> bool:
        before = self._parses(first, own_name)
        if not before or self._parses(f"{first} {second}", own_name):
            return False
        is_keywords = all(map(_is_keywords, before))
        return (is_keywords and second[0].isupper()) or bool(self._parses(second, own_name))

    def _parses(self, sentence: str, own_name: str) -> list[Parts]:
        plain = _REMINDER.sub(self._without_reminder, sentence).rstrip(".! ")
        try:
            words = self._lexicon.words_of(plain, own_name, self._real_words)
            return list(filter(None, map(_with_subjects, parses_of(tuple(words)))))
        except Unclear:
            return []

    def _read(
        self, sentence: str, own_name: str, interpret: Interpret[T], earlier: Sequence[T]
    ) -> tuple[Parts, list[T]]:
        """Return a sentence's parse and its meaning, if the game finds exactly one meaning."""
        found = list(_understood(self._parses(sentence, own_name), interpret, earlier))
        # In `+1 HP and +1 AP`, what can be one clause is not two.
        fewest = min((len(parts["clause"]) for parts, _ in found), default=0)
        found = [each for each in found if len(each[0]["clause"]) == fewest]
        if not found or any(meaning != found[0][1] for _, meaning in found):
            raise Unclear
        return found[0]

    def _without_reminder(self, found: re.Match[str]) -> str:
        keyword = self._vocabulary.keywords.get(found["keyword"].strip().lower(), "")
        is_ours = is_explained_by(keyword, found["reminder"], self._vocabulary.reminders)
        return found["keyword"] if is_ours else found[0]


def _with_subjects(parts: Parts) -> Parts | None:
    """Return a parse in which a clause with no subject has the one before it, if there is one.

    `Deals 5 damage and loses 2 SP` gets `None`, as it does not say who loses. So does
    `the enemy discards a card and draws a card`, since verbs have lost the -s that would tell.
    """
    clauses: list[Parts] = []
    subject: Parts | None = None
    for given in parts["clause"]:
        clause = {name: part for name, part in given.items() if name != "subject"}
        has_own_subject = "player" in given or given.get("subject") == "named"
        if clauses and _is_another_players(clauses[-1]) and not has_own_subject:
            return None
        if given.get("subject") == "named":
            subject = _mentioned_again(given["whom"][0])
        elif "subject" not in given:
            subject = None
        elif subject:
            clause["whom"] = [subject]
        elif given["verb"] in ("lose", "damage", "stun"):
            return None
        clauses.append(clause)
    return parts | {"clause": clauses}


def _is_another_players(clause: Parts) -> bool:
    return any(each["player"] != "own" for each in clause.get("player", ()))


def _mentioned_again(whom: Parts) -> Parts:
    """Return words for the same subject, which do not choose anyone a second time."""
    is_one = whom.get("count") == "one" or whom.keys() & {"is_chosen", "is_random", "which"}
    return {"is": "it"} if is_one else whom


def _understood(
    parses: Iterable[Parts], interpret: Interpret[T], earlier: Sequence[T]
) -> Iterator[tuple[Parts, list[T]]]:
    for parts in parses:
        try:
            meaning = interpret(phrase := Phrase(parts), earlier)
        except Unclear:
            continue
        if phrase.is_used_up():
            yield parts, meaning


def _is_keywords(parts: Parts) -> bool:
    """Return whether a sentence is nothing but keywords or bonuses, as `Taunt, haste` is."""
    bare = (each.keys() == {"verb", "bonus"} and each["verb"] == "have" for each in parts["clause"])
    return parts.keys() == {"clause"} and all(bare)


def _looks_back(sentence: str) -> bool:
    """Return whether an unclear sentence may change the meaning of the one before it."""
    return bool(_LOOKS_BACK.search(sentence)) and not _OWN_TRIGGER.match(sentence)


def _shares_a_word(sentences: Sequence[str], at: int) -> bool:
    return not set(split(sentences[at - 1])).isdisjoint(set(split(sentences[at])) - {",", "and"})


def _drop_last_run(meanings: dict[int, list[T]], anchors: Collection[int], end: int) -> None:
    """Take back the sentences just before `end`, as far as one that needs no other before it."""
    for at in range(end - 1, -1, -1):
        if meanings.pop(at, None) is None or at in anchors:
            return


def _with_stop(sentence: str) -> str:
    return f"{sentence}." if sentence[-1:].isalnum() else sentence

"""The words that are answers. A line answers only if it is the answer and nothing else."""

import re
from typing import Literal

from referee.core.grammar.gaps import Gap
from referee.core.grammar.sentences.english import PREPOSITIONS, ROLES, phrases, words_of
from referee.core.values.person_names import PersonNames
from referee.core.values.text import Words, abbreviates, split

Reply = Literal["yes", "no", "accept", "decline", "ready"]

_SPELLINGS: dict[Reply, str] = {
    "yes": "yes, y, yeah, yea, yep, yup, ya, aye, yess, yes i did, yes i do, yes do it",
    "no": "no, n, nope, nah, no thanks",
    "accept": "accept, i accept, accepted, challenge accepted",
    "decline": "decline, i decline, declined",
    "ready": "ready, rdy, i'm ready, i am ready, ready now",
}
_REPLIES = {phrase: reply for reply, listed in _SPELLINGS.items() for phrase in phrases(listed)}
_PLEASE = frozenset(["please", "pls", "plz", ","])
_FRAMING = {*_PLEASE, "the", "a", "an", "s", "use", "pick", "choose", "take"}
_FRAMING |= {phrase for phrase, role in ROLES.items() if role in PREPOSITIONS}
"""The words that can stand around a missing part, as in `with the Archer, please`."""
_OF_TALK = ("polite", "remark", "negation", "condition", "unreal")
_CHATTY = {phrase for phrase, role in ROLES.items() if role in _OF_TALK} - {*_FRAMING, "me"}
_PLACES = ("first", "second", "third", "fourth")
_MATCH_NUMBER = re.compile(r"(?:in )?(?:match ?)?#?(\d{1,9})[.!]?", re.IGNORECASE)


def reply_in(words: Words) -> Reply | None:
    return _REPLIES.get(" ".join(word for word in words if word not in _PLEASE))


def match_number_in(text: str) -> int | None:
    found = _MATCH_NUMBER.fullmatch(text)
    return int(found[1]) if found else None


def is_chatty(text: str) -> bool:
    """Return whether the text has a small-talk word, such as the `sorry` of `sorry Knuckles`."""
    return not _CHATTY.isdisjoint(split(text))


def chosen(gap: Gap, text: str, people: PersonNames, own_name: str) -> list[str]:
    """Return the options in `gap` that a typed answer picks, or the amount typed if it has none.

    A choice that is a player must be named exactly.
    """
    place = " ".join(split(text)).removeprefix("the ").removesuffix(" one")
    if place in _PLACES[: len(gap.choices)]:
        return [gap.choices[_PLACES.index(place)]]
    typed = _telling_words(re.sub(r"(?i)\b(?:my|mine)\b", lambda _: own_name, text))
    if not gap.choices:
        is_amount = len(typed) == 1 and (typed[0][-1].isdigit() or typed[0] in ("all", "max"))
        return typed if is_amount else []
    named = {people.names[seat] for seat in people.named_in(text)}
    others = set(people.names) - named
    choices = {choice: _telling_words(choice) for choice in gap.choices if choice not in others}
    whole = [choice for choice, words in choices.items() if "".join(words) == "".join(typed)]
    having = [c for c, words in choices.items() if all(_is_among(w, words) for w in typed)]
    return (whole or having) if typed else []


def _telling_words(text: str) -> list[str]:
    return [word for word in words_of(text) if word not in _FRAMING]


def _is_among(typed: str, words: Words) -> bool:
    return any(typed == word or abbreviates(typed, word) for word in words)

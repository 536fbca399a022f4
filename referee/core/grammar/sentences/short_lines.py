"""Short lines that are put to the referee: yes and no, the missing part of a move, a request."""

import re

from referee.core.grammar.parser import Gap
from referee.core.grammar.sentences import english
from referee.core.grammar.sentences.english import Role
from referee.core.grammar.sentences.lexicon import phrases, words_of
from referee.core.values.text import Words, abbreviates, is_question, split

_YES = """yes, y, yeah, yea, yep, yup, ya, aye, yes i did, yes i do, correct, exactly, confirm,
    do it, yes do it, agree, agreed, i agree, accept, i accept"""
_NO = "no, n, nope, nah, decline, i decline, no way, never mind, nevermind, nvm"
_ASSENT = "ok, okay, k, sure, right, that, that one"
_READY = "ready, rdy, i m ready, im ready, i am ready, ready now"
_TO_A_CHALLENGE = {
    "accept": "accept, i accept, accepted, challenge accepted",
    "decline": "decline, i decline, declined",
}
_COURTESIES = frozenset(["please", "pls", "plz", "thanks", "thx", "ty", "sorry", "lol", "oh", ","])
_NOT_PART_OF_AN_ANSWER = frozenset(
    phrase
    for role in (Role.POLITE, Role.GLUE, Role.ANY_VERB, Role.HEDGE, *english.PREPOSITIONS)
    for phrase in phrases(english.WORDS[role])
) | {"ll", "m"}

_OPENERS = r"(?:(?:ok|okay|oops|oh|no|wait|sorry|gg|well|alright|fine) )*"
_WISH = r"(?:(?:i|i ll|i will|i want to|i d like to|let me) )?"
_REQUESTS = {
    "undo": re.compile(rf"{_OPENERS}(?:can i )?{_WISH}undo(?: that| it| (?:my )?(?:last )?move)?"),
    "resign": re.compile(
        rf"{_OPENERS}(?:{_WISH}(?:resign|concede|forfeit|surrender)|i give up|ff)(?: gg)?"
    ),
}
_WHOSE_TURN = re.compile(
    rf"{_OPENERS}(?:(?:whose|whos|who s) (?:turn|move|go)(?: is it| is this)?"
    r"|is it my (?:turn|move|go)|who s up|who is up)(?: now| again| yet)?"
)
_WHAT_CAN_I_DO = re.compile(
    rf"{_OPENERS}what (?:can i (?:do|play|cast)|are my (?:options|choices|moves|powers))(?: now)?"
)
_TELLING_WORDS = frozenset(
    split(f"{_YES} {_NO} undo resign concede forfeit surrender up ff turn move go what whats how")
) - {",", "i", "it"}
"""Each yes, no and request has one of these."""
_PLACES = ("first", "second", "third", "fourth")
_ABOUT_A_TERM = [
    re.compile(f"{_OPENERS}{before} (?:the |an? )?(.+?){after}(?: again| exactly)?")
    for before, after in [
        ("what (?:does|do|s)", " (?:do|mean|stand for)"),
        ("(?:what (?:is|are|s)|whats)", "(?: for)?"),
        ("how (?:does|do)", " work"),
    ]
]


def _bare(words: Words) -> str:
    return " ".join(word for word in words if word not in _COURTESIES)


def is_yes(words: Words) -> bool:
    return _bare(words) in _YES_PHRASES


def is_no(words: Words) -> bool:
    return _bare(words) in _NO_PHRASES


def is_assent(words: Words) -> bool:
    """Enough for a move that was just offered, but said too often to settle a vote."""
    return _bare(words) in _ASSENT_PHRASES


_YES_PHRASES, _NO_PHRASES, _ASSENT_PHRASES = (set(phrases(each)) for each in (_YES, _NO, _ASSENT))


_TO_AN_INVITATION = {
    phrase: answer
    for answer, each in {"yes": _YES, "no": _NO, "ready": _READY, **_TO_A_CHALLENGE}.items()
    for phrase in phrases(each)
}
_LONGEST_TO_AN_INVITATION = 25  # Characters.


def answer_to_invitation(text: str) -> str | None:
    """`accept`, `decline` or `ready`; or `yes` or `no`, which might be meant for anyone."""
    is_short = len(text) <= _LONGEST_TO_AN_INVITATION and not is_question(text)
    return _TO_AN_INVITATION.get(_bare(split(text))) if is_short else None


def is_put_to_referee(words: Words) -> bool:
    if _TELLING_WORDS.isdisjoint(words):
        return False
    checks = (is_yes, is_no, request_in, asks_whose_turn, asks_for_choices, term_asked_about)
    return any(check(words) for check in checks)


def request_in(words: Words) -> str | None:
    """The command that the words ask for, if it is one that must not be done unasked."""
    text = _bare(words)
    return next((name for name, pattern in _REQUESTS.items() if pattern.fullmatch(text)), None)


def asks_whose_turn(words: Words) -> bool:
    return bool(_WHOSE_TURN.fullmatch(_bare(words)))


def asks_for_choices(words: Words) -> bool:
    return bool(_WHAT_CAN_I_DO.fullmatch(_bare(words)))


def term_asked_about(words: Words) -> str | None:
    found = (pattern.fullmatch(_bare(words)) for pattern in _ABOUT_A_TERM)
    return next((each[1] for each in found if each), None)


def chosen(gap: Gap, text: str, own_name: str) -> list[str]:
    """The choices that have every word of an answer, such as `#2`, `mine` or `with Sonic`."""
    place = " ".join(split(text)).removeprefix("the ").removesuffix(" one")
    if place in _PLACES[: len(gap.choices)]:
        return [gap.choices[_PLACES.index(place)]]
    typed = [word for word in words_of(text) if word not in _NOT_PART_OF_AN_ANSWER | {","}]
    typed = [
        part for word in typed for part in (split(own_name) if word in ("my", "mine") else [word])
    ]
    if not gap.choices:
        is_amount = len(typed) == 1 and (typed[0][-1].isdigit() or typed[0] in ("all", "max"))
        return typed if is_amount else []
    named = {
        choice: [w for w in words_of(choice) if w not in _NOT_PART_OF_AN_ANSWER]
        for choice in gap.choices
    }
    whole = [choice for choice, words in named.items() if "".join(words) == "".join(typed)]
    having = [choice for choice, words in named.items() if all(_is_among(w, words) for w in typed)]
    return (whole or having) if typed else []


def _is_among(typed: str, words: Words) -> bool:
    return any(typed == word or abbreviates(typed, word) for word in words)

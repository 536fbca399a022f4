"""Recognises what players say in plain words that is no move: questions, and wishes to confirm."""

import re
from dataclasses import replace

from referee.core.chat.acting.answering import Ask, ask_which_match
from referee.core.chat.acting.meanings import Meaning, Misfit, Run
from referee.core.chat.acting.moving import Play
from referee.core.chat.commands import built_in, rules_search
from referee.core.chat.dialogue.questions import Request
from referee.core.chat.reading.line import ChatLine
from referee.core.values.text import key

_COURTESIES = frozenset(["please", "pls", "plz", "thanks", "thx", "ty", "sorry", "lol", "oh", ","])
_OPENERS = r"(?:(?:ok|okay|oops|no|wait|gg|well|alright|fine) )*"
_I_WISH = r"(?:(?:i|i ll|i will|i want to|i d like to|let me) )?"
_WISH = re.compile(
    rf"{_OPENERS}(?:(?P<undo>(?:can i )?{_I_WISH}undo(?: that| it| (?:my )?(?:last )?move)?)"
    rf"|(?P<resign>(?:{_I_WISH}(?:resign|concede|forfeit|surrender)|i give up|ff)(?: gg)?))"
)
_WHAT_IS, _WHO_IS = "(?:what s|whats|what is)", "(?:whose|whos|who s|who is)"
_FOR_A_COMMAND = {
    "turn": rf"{_WHO_IS} (?:turn|move|go|up)(?: is it| is this)?|is it my (?:turn|move|go)"
    r"|what round is it|how (?:much time|long) (?:do i have|have i got|is)(?: left)?",
    "choices": r"what (?:can i (?:do|play|cast)|are my (?:options|choices|moves|powers))",
    "hint": r"what (?:should|shall|do) i (?:do|play|pick)|what now",
    "log": r"what (?:just |has )?happened|what did i miss|what was (?:the|that) last move"
    r"|what did \w+ (?:just )?(?:do|play)",
    "hand": rf"{_WHAT_IS} in my hand|what (?:cards )?do i (?:have|hold)(?: in (?:my )?hand)?",
    "sheet": rf"{_WHAT_IS} (?:the score|on the (?:board|field))|{_WHO_IS} winning",
}
_ASKING = re.compile(
    _OPENERS
    + f"(?:{'|'.join(f'(?P<{name}>{asking})' for name, asking in _FOR_A_COMMAND.items())})"
    + "(?: now| again| yet| here| there| next)?"
)
_AGAIN = re.compile(
    rf"{_OPENERS}(?:(?:and |do it |do that |(?:the )?same (?:move )?)?again"
    r"|one more time|once more|same move)"
)
_RECENT_ENTRIES = 60
_ABOUT_A_TERM = [
    re.compile(f"{_OPENERS}{before} (?:the |an? )?(.+?){after}(?: again| exactly)?")
    for before, after in [
        ("what (?:does|do|s)", " (?:do|mean|stand for)"),
        ("(?:what (?:is|are|s)|whats)", "(?: for)?"),
        ("how (?:does|do)", " work"),
    ]
]
CUES = {"undo", "resign", "concede", "forfeit", "surrender", "ff", "up", "turn", "move", "go"}
CUES |= {"what", "whats", "how", "hows", "who", "whos", "again", "more"}
"""The words of which each line that these patterns take has at least one."""


def wish(line: ChatLine) -> Meaning | None:
    """Return an action asking a player to confirm, if their words ask to undo or to resign."""
    found = _WISH.fullmatch(_from_player(line))
    if found is None or found.lastgroup is None or (line.is_question and found["resign"]):
        return None
    seats = [each for each in line.call.seats() if each.live.match.has_started]
    if len(seats) != 1:
        return ask_which_match(line.call, seats) if seats else None
    wording = "Resign the match?" if found["resign"] else "Ask to undo your last move?"
    about = "resigning" if found["resign"] else "asking to undo"
    votes = seats[0].live.match.votes
    request = Request(
        topic=found.lastgroup, about=about, wording=[f"{wording} Say yes."], votes=votes
    )
    return Ask(line.call, request, seats)


def again(line: ChatLine) -> Play | None:
    """Recognise `again`, which offers the player's last move. In a room, that must be legal."""
    for attempt in line.attempts if _AGAIN.fullmatch(_from_player(line)) else ():
        if (reader := attempt.reader) is None:
            continue
        live, start = reader.live, max(0, reader.live.match.play.entries - _RECENT_ENTRIES)
        log = line.call.engine.store.log(live.match.id, start)
        own = [e for e in log if (e.kind, e.seat) == ("move", reader.seat)]
        own = [entry for entry in own if line.call.here.private or not entry.hidden]
        last = reader.checked(live.rulebook.decode_move(own[-1].move)) if own else None
        if last is None:
            continue
        last.is_secret = live.is_secret(last.form)
        if last.move:
            return attempt.playing(
                last.as_offer(live.grammar.write(last.move, live.scope(reader.seat)))
            )
        if line.is_for_us or (last.is_secret and not last.doubts.closed):
            return attempt.playing(last)
    return None


def question_about_play(line: ChatLine) -> Meaning | None:
    text = _from_player(line)
    if (found := _ASKING.fullmatch(text)) and found.lastgroup:
        return _command(line, found.lastgroup, "")
    terms = (pattern.fullmatch(text) for pattern in _ABOUT_A_TERM)
    return next((_explanation(line, term[1]) for term in terms if term), None)


def _explanation(line: ChatLine, term: str) -> Meaning | None:
    """Return an action that explains a card, abbreviation or rules topic, or else `None`."""
    is_for_us = line.call.incoming.is_for_us
    for rulebook in (line.call.games.as_played(each.rulebook) for each in line.attempts):
        rules, is_card = rulebook.info.rules, key(term) in rulebook.cards.keys
        if not is_card and (uses := rules_search.with_abbreviation(rules, term)):
            return Misfit(f"{uses[0]} !rules {term.upper()} has more.")
        is_topic, in_game = rules_search.is_topic(rules, term), f"{rulebook.info.name} {term}"
        is_on_a_card = key(term) in rulebook.cards.terms and not is_topic
        if is_card or (is_on_a_card and (is_for_us or "do" in line.words)):
            return _command(line, "card", in_game)
        is_noun = "a" in line.words or "an" in line.words
        if is_topic or (is_for_us and is_noun and rules_search.search(rules, term)):
            return _command(line, "rules", in_game)
    return None


def _from_player(line: ChatLine) -> str:
    """Return a player's line without words like "please"; "" for a quote, edit or non-player."""
    if not (line.attempts and line.is_own_words):
        return ""
    return " ".join([word for word in line.words if word not in _COURTESIES])


def _command(line: ChatLine, name: str, text: str) -> Run:
    return Run(replace(line.call, text=text, typed_name=name), built_in(name))

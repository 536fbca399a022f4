"""What the room and the players are told as a match goes from its lobby to its end."""

from collections.abc import Sequence

from referee.core.contract.game import Prompt
from referee.core.engine.engine import Engine
from referee.core.engine.replies import Replies
from referee.core.match.disclosure import public_prompts
from referee.core.match.live import LiveMatch
from referee.core.match.wording import hand_of, situation, suggestion
from referee.core.values.documents import Code, Line, Span, Strong
from referee.core.values.text import listing, sentence


def lobby(replies: Replies, live: LiveMatch, news: str) -> None:
    """What has happened, and what can happen next."""
    match, (least, most) = live.match, live.rulebook.info.seats
    next_step: list[Span]
    if match.invited:
        next_step = [f"{listing(p.name for p in match.awaited())}: ", Code("!rematch"), " to play."]
    elif len(match.players) >= most:
        next_step = ["The table is full: ", Code("!start"), " begins."]
    elif len(match.players) >= least:
        next_step = ["More can ", Code("!join"), ", or ", Code("!start"), " begins."]
    else:
        next_step = ["Others can ", Code("!join"), ", or ", Code("!bot"), " seats a computer."]
    replies.announce(match, Line([f"{news} ", *next_step]))


def progress(
    engine: Engine, live: LiveMatch, said: list[str], *, has_news: bool, afresh: bool
) -> None:
    """One line: what was `said`, whose move it is, and for a new prompt a move to try."""
    match = live.match
    new = [prompt for prompt in public_prompts(live) if afresh or _is_new(live, prompt)]
    mover = live.turns[-1].seat if live.turns and not has_news else None
    if mover is not None and not match.players[mover].is_human:
        if live.prompt_for(mover):  # A computer's turn is told in one piece, when it ends.
            match.untold = said
            return
        if said and not new:  # Its pick or bid changes nothing for those who were just asked.
            engine.replies.announce(match, " ".join(said), kind="prompt")
            return
    whose_move = Strong(sentence(situation(live)))
    line = Line([*_spaced(said), whose_move, *suggestion(live, new)])
    typed = {entry.seat for entry in live.new_entries if entry.kind == "move"}
    seats = [prompt.seat for prompt in new if prompt.seat not in typed and not match.paused]
    mentions = engine.mentions.of(match, seats, if_quiet=True)
    engine.replies.announce(match, line, kind="prompt", mentions=mentions)


def secrets(replies: Replies, live: LiveMatch) -> None:
    for turn in live.turns:
        for seat, text in turn.told:
            replies.tell(live.match, seat, [text])
    for seat in dict.fromkeys(seat for turn in live.turns for seat in turn.hands):
        if live.match.players[seat].is_human and (hand := hand_of(live, seat)):
            replies.tell(live.match, seat, hand, "hand")


def ending(replies: Replies, live: LiveMatch, said: Sequence[str]) -> None:
    match = live.match
    end: list[Span] = [f"{live.title} is cancelled."]
    if match.outcome:
        end = [Strong(f"{live.title} is over: {situation(live)}."), " Again? ", Code("!rematch")]
    replies.announce(match, Line([*_spaced(said), *end]))
    if live.rulebook.has_secrets and match.seed:
        replies.announce(match, Line(["Its seed was ", Code(match.seed.hex())]))


def _is_new(live: LiveMatch, prompt: Prompt) -> bool:
    return not any(
        (old.seat, old.turn) == (prompt.seat, prompt.turn) and set(old.moves) >= set(prompt.moves)
        for old in live.prompts_before
    )


def _spaced(said: Sequence[str]) -> list[Span]:
    text = " ".join(filter(None, said))
    return [f"{text} "] if text else []

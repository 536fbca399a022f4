"""What the room is told as a match goes from its lobby to its end."""

from collections.abc import Sequence
from typing import NamedTuple

from referee.core.contract.game import Prompt
from referee.core.engine.engine import Engine
from referee.core.engine.replies import Replies
from referee.core.match.disclosure import public_prompts
from referee.core.match.live import LiveMatch
from referee.core.match.wording import situation, suggestion
from referee.core.values.documents import Block, Bullets, Code, Either, Line, Span, Strong
from referee.core.values.records import Seat
from referee.core.values.text import listing, sentence


class Story(NamedTuple):
    said: list[str]
    """One text for each move or piece of news."""
    is_a_turn: bool = False
    """It is several moves of a computer player's."""
    has_news: bool = False

    def ending_in(self, last: Sequence[Span]) -> Block:
        said = list(filter(None, self.said))
        if not (self.is_a_turn and said):
            return Line([*(f"{text} " for text in said), *last])
        brief = Line([*(f"{text} | " for text in said), *last])
        return Either([Bullets(list(said)), Line(list(last))], [brief])


def lobby(replies: Replies, live: LiveMatch, news: str) -> None:
    """What has happened, and what can happen next."""
    match, (least, most) = live.match, live.rulebook.info.seats
    next_step: list[Span]
    if match.invited:
        awaited = listing(player.name for player in match.awaited())
        next_step = [Strong(awaited), ": ", Code("!rematch"), " to play."]
    elif len(match.players) >= most:
        next_step = ["The table is full: ", Code("!start"), " begins."]
    elif len(match.players) >= least:
        next_step = ["More can ", Code("!join"), ", or ", Code("!start"), " begins."]
    else:
        next_step = ["Others can ", Code("!join"), ", or ", Code("!bot"), " seats a computer."]
    replies.announce(match, Line([f"{news} ", *next_step]))


def progress(engine: Engine, live: LiveMatch, story: Story, *, afresh: bool) -> list[Seat]:
    """One line: what was said, whose move it is, and for a new prompt a move to try. Gives the
    seats that are newly asked, other than by their own move."""
    match, said = live.match, story.said
    new = [prompt for prompt in public_prompts(live) if afresh or _is_new(live, prompt)]
    mover = live.turns[-1].seat if live.turns and not story.has_news else None
    if mover is not None and not match.players[mover].is_human:
        if live.prompt_for(mover):  # A computer's turn is told in one piece, when it ends.
            match.untold = said
            return []
        if said and not new:  # Its pick or bid changes nothing for those who were just asked.
            engine.replies.announce(match, " ".join(said), kind="prompt", is_only_a_move=True)
            return []
    prompt = [Strong(sentence(situation(live))), *suggestion(live, new)]
    block = story.ending_in(prompt)
    typed = {entry.seat for entry in live.new_entries if entry.kind == "move"}
    seats = [prompt.seat for prompt in new if prompt.seat not in typed and not match.paused]
    mentions = engine.mentions.of(match, seats, if_quiet=True)
    engine.replies.announce(
        match, block, kind="prompt", mentions=mentions, is_only_a_move=not story.has_news
    )
    return seats


def ending(replies: Replies, live: LiveMatch, story: Story) -> None:
    match = live.match
    end: list[Span] = [f"{live.title} is cancelled."]
    if match.outcome:
        end = [Strong(f"{live.title} is over: {situation(live)}."), " Again? ", Code("!rematch")]
    replies.announce(match, story.ending_in(end))
    if live.rulebook.has_secrets and match.seed:
        replies.announce(match, Line(["Its seed was ", Code(match.seed.hex())]))


def _is_new(live: LiveMatch, prompt: Prompt) -> bool:
    return not any(
        (old.seat, old.turn) == (prompt.seat, prompt.turn) and set(old.moves) >= set(prompt.moves)
        for old in live.prompts_before
    )

"""What the room is told as a match goes from its lobby to its end."""

from collections.abc import Sequence
from typing import NamedTuple

from referee.core.contract.game import Prompt
from referee.core.engine.engine import Engine
from referee.core.engine.replies import Replies
from referee.core.match import prompts, series
from referee.core.match.disclosure import announced
from referee.core.match.lessons import next_lesson
from referee.core.match.live import LiveMatch
from referee.core.match.pacing import would_answer
from referee.core.match.record import Entry
from referee.core.match.wording import situation, suggestion, totals_left
from referee.core.values.documents import Block, Bullets, Code, Either, Line, Span, Strong
from referee.core.values.messages import TO_MOVE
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


def lobby(engine: Engine, live: LiveMatch, news: str) -> None:
    """What has happened, and what can happen next."""
    match, awaited = live.match, live.match.awaited()
    mentions = engine.mentions.wanting(p.person for p in awaited if match.is_reserved)
    next_step = _invitation(live) if match.invited else [*_seats_left(live), *_teams(live)]
    is_asking = bool(awaited) and not match.tournament
    asks = (match.invitation_id(), [player.person for player in awaited]) if is_asking else None
    engine.replies.announce(match, Line([f"{news} ", *next_step]), mentions=mentions, asks=asks)


def _invitation(live: LiveMatch) -> list[Span]:
    match, who = live.match, Strong(listing(player.name for player in live.match.awaited()))
    if match.is_challenge:
        return [who, ": ", Code("!accept"), " or ", Code("!decline"), "."]
    return [who, ": ", Code("!ready" if match.tournament else "!rematch"), " to play."]


def _seats_left(live: LiveMatch) -> list[Span]:
    if len(live.match.players) >= live.most_players:
        return ["The table is full: ", Code("!start"), " begins."]
    if len(live.match.players) >= live.fewest_players:
        return ["More can ", Code("!join"), ", or ", Code("!start"), " begins."]
    return ["Others can ", Code("!join"), ", or ", Code("!bot"), " seats a computer."]


def _teams(live: LiveMatch) -> list[Span]:
    players, how = live.match.players, Code("!join team NAME")
    alone = [player.name for player in players if not player.team]
    if not live.rulebook.info.teams or live.most_players < 3 or not alone:
        return []
    if len(alone) < len(players):
        return [f" {listing(alone, most=4)} {'have' if alone[1:] else 'has'} no team: ", how]
    return [" For teams: ", how] if len(players) in (1, 3) else []


def progress(engine: Engine, live: LiveMatch, story: Story, *, afresh: bool) -> list[Seat]:
    """One line: what was said, whose move it is, and for a new prompt a move to try. Gives the
    seats that are newly asked, other than by their own move."""
    match, entries, asked = live.match, live.new_entries, announced(live.prompts)
    new = [prompt for prompt in asked if afresh or _is_new(live, prompt)]
    is_only_a_move = not story.has_news and all(entry.kind != "timer" for entry in entries)
    is_aside = not story.has_news and all(map(_is_aside, entries)) and not _has_changed(live)
    is_a_computers = is_only_a_move and _is_a_computers(live)
    is_silent = is_aside and not any(entry.said for entry in entries)
    if is_silent or (is_a_computers and _goes_on(live, entries[-1].seat)):
        match.untold = story.said  # A computer's turn is told in one piece, when it ends.
        return []
    # A computer's pick or bid changes nothing for those who were just asked.
    if is_aside or not asked or (is_a_computers and story.said and not new):
        if said := " ".join(story.said):
            engine.replies.announce(match, said, kind="prompt", is_only_a_move=is_only_a_move)
        return []
    whose = Strong(sentence(situation(live) + totals_left(live)))
    guidance = _guidance(live)
    block = story.ending_in([whose, *([] if guidance else suggestion(live, new))])
    typed = {entry.seat for entry in entries if entry.kind == "move" and not entry.hidden}
    seats = [prompt.seat for prompt in new if prompt.seat not in typed and not match.paused]
    mentions = engine.mentions.of(match, seats, if_quiet=True)
    engine.replies.announce(
        match,
        block,
        *guidance,
        kind="prompt",
        mentions=mentions,
        is_only_a_move=is_only_a_move,
        asks=(TO_MOVE, [match.players[p.seat].person for p in new if p.seat in match.humans()]),
    )
    return seats


def _guidance(live: LiveMatch) -> list[Block]:
    lesson = next_lesson(live)
    if lesson is None or not live.match.players[lesson.step.seat].is_human:
        return []
    text = lesson.step.lesson
    return [Line([Strong("Tutorial:"), f" {text}" * bool(text), " Try: ", Code(lesson.step.move)])]


def _is_aside(entry: Entry) -> bool:
    """It is not what the room was told to expect."""
    return entry.optional or entry.hidden or entry.kind == "timer"


def _has_changed(live: LiveMatch) -> bool:
    """Whether the room must be told anew who is asked for what."""
    now, before = announced(live.prompts), announced(live.prompts_before)
    return len(now) != len(before) or not all(
        a.seat == b.seat and prompts.is_same(a, b) for a, b in zip(now, before, strict=True)
    )


def _is_a_computers(live: LiveMatch) -> bool:
    last = live.new_entries[-1:]
    return any(not e.hidden and not live.match.players[e.seat].is_human for e in last)


def _goes_on(live: LiveMatch, seat: Seat) -> bool:
    return any(p.seat == seat and would_answer(live, p) for p in announced(live.prompts))


def ending(replies: Replies, live: LiveMatch, story: Story, notes: Sequence[str]) -> None:
    match = live.match
    end: list[Span] = [f"{live.title} is cancelled."]
    if match.outcome:
        end = [Strong(f"{live.title} is over: {situation(live)}."), *(f" {n}" for n in notes if n)]
        if not (match.tournament or match.is_guided or series.goes_on(match)):
            end += [" Again? ", Code("!rematch")]
    replies.announce(match, story.ending_in(end))
    if live.rulebook.has_secrets and match.seed:
        replies.announce(match, Line(["Its seed was ", Code(match.seed.hex())]))


def end_of_tutorial(replies: Replies, live: LiveMatch) -> None:
    tutorial, match = live.rulebook.info.tutorial, live.match
    is_whole = tutorial and match.entries > len(tutorial.opening) + len(tutorial.steps)
    if tutorial and is_whole and not match.players[0].left:
        closing = f" {tutorial.closing}".rstrip()
    elif match.is_open:
        closing = " The rest of the match is yours to play."
    else:
        return
    hint: list[Span] = [" If you are stuck, ", Code("!hint"), " suggests a move."]
    replies.announce(match, Line([Strong("That is the tutorial."), closing, *hint]))


def _is_new(live: LiveMatch, prompt: Prompt) -> bool:
    return not any(
        (old.seat, old.turn) == (prompt.seat, prompt.turn) and set(old.moves) >= set(prompt.moves)
        for old in announced(live.prompts_before)
    )

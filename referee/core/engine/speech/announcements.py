"""What the room is told as a match goes from its lobby to its end."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from referee.core.contract.game import Prompt
from referee.core.engine.speech.presence import Presence
from referee.core.engine.speech.replies import Replies
from referee.core.match import prompts, series
from referee.core.match.disclosure import announced
from referee.core.match.lessons import next_lesson
from referee.core.match.live import LiveMatch
from referee.core.match.pacing import would_answer
from referee.core.match.record import Entry
from referee.core.match.settings import Settings
from referee.core.match.wording import situation, suggestion, totals_left
from referee.core.values.documents import Block, Bullets, Code, Either, Line, Span, Strong
from referee.core.values.messages import TO_MOVE, Address, Subject
from referee.core.values.records import Seat
from referee.core.values.reports import stressed
from referee.core.values.text import listing, sentence


class Story(NamedTuple):
    """What has happened since the room was last told."""

    said: list[str]
    """One text for each move or piece of news."""
    is_a_turn: bool = False
    """Whether it is several moves of a computer player's."""
    has_news: bool = False

    def ending_in(self, last: Sequence[Span]) -> Block:
        said = [stressed(text) for text in self.said if text]
        joint = " | " if self.is_a_turn else " "
        line = Line([*(span for spans in said for span in (*spans, joint)), *last])
        if self.is_a_turn and said:
            return Either([Bullets(list(map(Line, said))), Line(list(last))], [line])
        return line


@dataclass
class Announcer:
    settings: Settings
    replies: Replies
    presence: Presence

    def lobby(self, live: LiveMatch, news: str) -> None:
        """Say what has happened in a lobby, and what can happen next."""
        match, awaited = live.match, [player.person for player in live.match.awaited()]
        mentions = self.presence.to_mention(awaited if match.is_reserved else ())
        how = _invitation(live) if match.lobby.invited else [*_seats_left(live), *_teams(live)]
        asks = (match.invitation_id(), awaited) if awaited and not match.series.tournament else None
        line: Block = Line([f"{news} ", *how])
        if not match.lobby.invited and len(match.players) == 1 < live.most_players:
            line = with_thumb(self.settings, match.room, line, "joins")
        self.replies.announce(
            match, line, mentions=mentions, asks=asks or (match.invitation_id(), [])
        )

    def progress(self, live: LiveMatch, story: Story, *, afresh: bool) -> list[Seat] | None:
        """Say in one line what has happened, whose move it is, and for a new prompt a move to try.

        Return the seats that are newly asked, other than by their own move; or `None` if the story
        must wait, as a computer player's turn does until it ends.
        """
        match, entries, asked = live.match, live.new_entries, announced(live.prompts)
        new = [prompt for prompt in asked if afresh or _is_new(live, prompt)]
        is_only_a_move = not story.has_news and not live.has_new("timer")
        is_aside = not story.has_news and all(map(_is_aside, entries)) and not _has_changed(live)
        is_a_computers = is_only_a_move and _is_a_computers(live)
        is_silent = is_aside and not any(entry.said for entry in entries)
        if is_silent or (is_a_computers and _goes_on(live, entries[-1].seat)):
            return None
        announce = partial(
            self.replies.announce, match, kind="prompt", is_only_a_move=is_only_a_move
        )
        # A computer's pick or bid changes nothing for those who were just asked.
        if is_aside or not asked or (is_a_computers and story.said and not new):
            if said := " ".join(story.said):
                announce(Line(stressed(said)))
            return []
        whose, guidance = Strong(sentence(situation(live) + totals_left(live))), _guidance(live)
        hint = [] if guidance else suggestion(live, new, if_needed=True)
        block = story.ending_in([whose, *hint])
        typed = {entry.seat for entry in entries if entry.kind == "move" and not entry.hidden}
        seats = [prompt.seat for prompt in new if prompt.seat not in typed and not match.paused]
        mentions = self.presence.to_mention_in(match, seats, if_quiet=True)
        people = [match.players[p.seat].person for p in new if match.players[p.seat].is_human]
        announce(block, *guidance, mentions=mentions, asks=(TO_MOVE, people))
        return seats

    def ending(self, live: LiveMatch, story: Story, notes: Sequence[str]) -> None:
        """Say how a match has ended, and take back the warnings and hands that are not yet sent."""
        match, replies = live.match, self.replies
        replies.withdraw(self.settings.linked(match.room), Subject(match.id, "warning"))
        for kind in ("hand", "welcome"):
            replies.withdraw((p.person.address for p in match.players), Subject(match.id, kind))
        end: list[Span] = [f"{live.title} is cancelled."]
        if match.outcome:
            end = [Strong(f"{live.title} is over: {situation(live)}.")]
            end += [f" {note}" for note in notes if note]
            if not (match.series.tournament or match.is_guided or series.goes_on(match)):
                end += [" Again? ", Code("!rematch")]
        replies.announce(match, story.ending_in(end))
        if live.rulebook.has_secrets and match.play.seed:
            replies.announce(match, Line(["Its seed was ", Code(match.play.seed.hex())]))

    def end_of_tutorial(self, live: LiveMatch) -> None:
        tutorial, match = live.rulebook.info.tutorial, live.match
        is_whole = tutorial and match.play.entries > len(tutorial.opening) + len(tutorial.steps)
        if tutorial and is_whole and not match.players[0].left:
            closing = f" {tutorial.closing}".rstrip()
        elif match.is_open:
            closing = " The rest of the match is yours to play."
        else:
            return
        hint: list[Span] = [" If you are stuck, ", Code("!hint"), " suggests a move."]
        self.replies.announce(match, Line([Strong("That is the tutorial."), closing, *hint]))


def with_thumb(settings: Settings, room: Address, block: Block, does: str) -> Block:
    """Return a block that also says what a thumbs-up does, where there are reactions."""
    if not any(each.network in settings.roomy_networks for each in settings.linked(room)):
        return block
    return Either([block, f"A \N{THUMBS UP SIGN} on this {does}."], [block])


def _invitation(live: LiveMatch) -> list[Span]:
    match, who = live.match, Strong(listing(player.name for player in live.match.awaited()))
    if match.lobby.is_challenge:
        return [who, ": ", Code("!accept"), " or ", Code("!decline"), "."]
    return [who, ": ", Code("!ready" if match.series.tournament else "!rematch"), " to play."]


def _seats_left(live: LiveMatch) -> list[Span]:
    if len(live.match.players) >= live.most_players:
        return ["The table is full: ", Code("!start"), " begins."]
    if len(live.match.players) >= live.fewest_players:
        return ["More can ", Code("!join"), ", or ", Code("!start"), " begins."]
    if live.rulebook.info.manual:
        return ["Others can ", Code("!join"), "."]
    return ["Others can ", Code("!join"), ", or ", Code("!bot"), " seats a computer."]


def _teams(live: LiveMatch) -> list[Span]:
    players, how = live.match.players, Code("!join team NAME")
    alone = [player.name for player in players if not player.team]
    if not live.rulebook.info.teams or live.most_players < 3 or not alone:
        return []
    if len(alone) < len(players):
        return [f" {listing(alone, most=4)} {'have' if alone[1:] else 'has'} no team: ", how]
    return [" For teams: ", how] if len(players) in (1, 3) else []


def _guidance(live: LiveMatch) -> list[Block]:
    lesson = next_lesson(live)
    if lesson is None or not live.match.players[lesson.step.seat].is_human:
        return []
    text = f" {lesson.step.lesson}".rstrip()
    return [Line([Strong("Tutorial:"), text, " Try: ", Code(lesson.step.move)])]


def _is_aside(entry: Entry) -> bool:
    """Return whether a log entry is anything that need not be followed by whose move it is."""
    return entry.optional or entry.hidden or entry.kind in ("timer", "adjust", "object", "aside")


def _has_changed(live: LiveMatch) -> bool:
    """Return whether the publicly announced requests for moves differ from the previous ones."""
    now, before = announced(live.prompts), announced(live.prompts_before)
    return len(now) != len(before) or not all(
        a.seat == b.seat and prompts.is_same(a, b) for a, b in zip(now, before, strict=True)
    )


def _is_a_computers(live: LiveMatch) -> bool:
    last = live.new_entries[-1:]
    return any(not e.hidden and not live.match.players[e.seat].is_human for e in last)


def _goes_on(live: LiveMatch, seat: Seat) -> bool:
    return any(p.seat == seat and would_answer(live, p) for p in announced(live.prompts))


def _is_new(live: LiveMatch, prompt: Prompt) -> bool:
    return not any(
        (old.seat, old.turn) == (prompt.seat, prompt.turn) and set(old.moves) >= set(prompt.moves)
        for old in announced(live.prompts_before)
    )

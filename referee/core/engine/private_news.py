"""What a player is told in private, so that they never need to look at the room."""

from collections.abc import Collection, Iterator, Sequence

from referee.core.engine.announcements import Story
from referee.core.engine.engine import Engine
from referee.core.match import prompts
from referee.core.match.disclosure import announced, is_announced
from referee.core.match.live import LiveMatch
from referee.core.match.wording import (
    hand_of,
    hidden_prompt,
    own_suggestion,
    sheet_of,
    situation,
    with_hint,
)
from referee.core.values.documents import Block, Bullets, Document, Line, Strong
from referee.core.values.messages import Kind
from referee.core.values.records import Seat
from referee.core.values.text import sentence

_MOST_RECALLED = 20
_MOST_IN_BRIEF = 10


def welcome(engine: Engine, live: LiveMatch, seat: Seat) -> None:
    """Where private messages need a room of their own, this has it ready before the deal."""
    if live.rulebook.has_secrets and _is_roomy(engine, live, seat):
        text = f"You have a seat in {live.title}. Your "
        text += "cards arrive here." if live.rulebook.info.cards else "secrets arrive here."
        engine.replies.tell(live.match, seat, [text], "welcome", is_expected=True)


def send(engine: Engine, live: LiveMatch, asked: Sequence[Seat], *, afresh: bool) -> None:
    """Secrets, hands and hidden prompts; and the news, for those who play in private and are
    `asked` or out."""
    match = live.match
    told = [each for turn in live.turns for each in turn.told]
    shown = [seat for turn in live.turns for seat in turn.hands]
    reached = {*shown, *(seat for seat, _ in told)}
    is_for_all = bool(reached) and reached.issuperset(match.humans())

    def tell(seat: Seat, document: Document, kind: Kind = "secret") -> None:
        is_expected = is_for_all or is_announced(live, seat)
        engine.replies.tell(match, seat, document, kind, is_expected=is_expected)

    for seat, text in [*_acknowledgements(live, reached), *told]:
        tell(seat, [text])
    in_private = [seat for seat, player in enumerate(match.players) if player.in_private]
    out = set(in_private).difference(live.contenders()) if in_private else set()
    away = [seat for seat in in_private if seat in asked or seat in out]
    for seat in out:  # This is the last that they need to hear.
        match.players[seat].in_private = False
    to_ask = _newly_asked(live, afresh) if match.has_hidden_prompts and not match.paused else []
    for seat in dict.fromkeys([*shown, *away, *to_ask]):
        hand = hand_of(live, seat) if seat in shown and match.players[seat].is_human else []
        if hand or seat in away:
            document = with_context(engine, live, seat, hand, is_away=seat in away)
            tell(seat, document, "hand" if hand else "secret")
        elif seat in to_ask:
            ask_in_secret(engine, live, seat)


def _newly_asked(live: LiveMatch, afresh: bool) -> list[Seat]:
    answered = {entry.seat for entry in live.new_entries if entry.is_move and not entry.optional}
    return [
        seat
        for seat in live.match.humans()
        if afresh
        or seat in answered
        or not prompts.is_same(live.required_of(seat), prompts.required(live.prompts_before, seat))
    ]


def ask_in_secret(engine: Engine, live: LiveMatch, seat: Seat) -> None:
    """Nothing, unless the seat has a hidden prompt that it must answer."""
    if prompt := hidden_prompt(live, seat):
        match, address = live.match, live.match.players[seat].person.address
        engine.replies.tell(match, seat, engine.replies.saying_which(match, address, [prompt]))


def _acknowledgements(live: LiveMatch, reached: Collection[Seat]) -> Iterator[tuple[Seat, str]]:
    """For moves that would otherwise get no answer."""
    for entry in live.new_entries:
        move = f": {entry.written}" if entry.written else ""
        if entry.hidden and entry.kind == "timeout":
            yield entry.seat, sentence(f"You ran out of time, so I moved for you{move}")
        elif entry.kind == "move" and entry.seat not in reached:
            is_followed = not entry.optional and announced(live.prompts)
            if entry.hidden or not (entry.said or is_followed):
                yield entry.seat, sentence(f"Noted{move}")


def with_context(
    engine: Engine, live: LiveMatch, seat: Seat, hand: Document, *, is_away: bool = False
) -> Document:
    if _is_roomy(engine, live, seat):
        return _whole_picture(engine, live, seat, hand)
    news = [_in_brief(engine, live, seat, has_hint=not hand)] if is_away else []
    address = live.match.players[seat].person.address
    return engine.replies.saying_which(live.match, address, [*news, *with_hint(live, seat, hand)])


def _is_roomy(engine: Engine, live: LiveMatch, seat: Seat) -> bool:
    """A match that is itself in private has had all of it said there already."""
    network = live.match.players[seat].person.network
    return network in engine.settings.roomy_networks and not live.match.room.private


def _whole_picture(engine: Engine, live: LiveMatch, seat: Seat, hand: Document) -> list[Block]:
    """What to do comes last, where a chat is read from."""
    title, *board = sheet_of(live, with_situation=False)
    since = _since_own_move(engine, live, seat)
    prompt = Line(
        [Strong(sentence(situation(live, seat))), *own_suggestion(live, seat, private=True)]
    )
    return [title, *([Bullets(list(since))] if since else []), *board, *hand, prompt]


def _in_brief(engine: Engine, live: LiveMatch, seat: Seat, *, has_hint: bool) -> Block:
    hint = own_suggestion(live, seat, private=True) if has_hint else []
    since = _since_own_move(engine, live, seat)
    said = [*["(!log has more.)"] * (len(since) > _MOST_IN_BRIEF), *since[-_MOST_IN_BRIEF:]]
    return Story(said, is_a_turn=True).ending_in([Strong(sentence(situation(live, seat))), *hint])


def _since_own_move(engine: Engine, live: LiveMatch, seat: Seat) -> list[str]:
    start = max(0, live.match.entries - _MOST_RECALLED)
    said: list[str] = []
    for entry in [*engine.store.log(live.match.id, start), *live.new_entries]:
        is_own = entry.kind == "move" and entry.seat == seat
        said = [] if is_own else [*said, entry.said]
    return list(filter(None, said))

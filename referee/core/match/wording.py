"""A match in words: whose move it is, a move to try, the sheet and a hand."""

from collections.abc import Iterable, Sequence

from referee.core.contract.game import Outcome, Prompt
from referee.core.contract.results import is_draw, winners
from referee.core.grammar.syntax import Form
from referee.core.match.coaching import example
from referee.core.match.disclosure import announced, known_prompt
from referee.core.match.lessons import next_lesson
from referee.core.match.live import LiveMatch
from referee.core.values.documents import Block, Bullets, Code, Document, Either, Line, Span, Strong
from referee.core.values.durations import spell_duration
from referee.core.values.editing import followed_by
from referee.core.values.records import Seat
from referee.core.values.text import listing, sentence


def situation(live: LiveMatch, own: Seat | None = None) -> str:
    """Return whose move it is, as `alice has 2 moves left`, or how the match ended.

    With `own`, it is for that seat's eyes alone, and includes its hidden prompts.
    """
    match = live.match
    if match.outcome:
        return verdict(live, match.outcome)
    if match.stage == "cancelled":
        return "cancelled"
    if match.stage == "lobby" and match.is_reserved:
        awaited = listing(player.name for player in match.awaited())
        return f"waiting for {awaited} to {'!accept' if match.lobby.is_challenge else 'be !ready'}"
    if match.stage == "lobby":
        return f"{line_up(live)} waiting to start"
    timer = live.clocks.timer_name
    known = [prompt for prompt in live.prompts if not prompt.hidden or prompt.seat == own]
    text = (
        asking(live, [prompt for prompt in known if not prompt.optional])
        or asking(live, known)
        or f"waiting for {f'{timer} to end' if timer else 'a secret move'}"
    )
    return f"paused; {text}" if match.paused else text


def asking(live: LiveMatch, prompts: Sequence[Prompt]) -> str:
    asked: dict[str, list[str]] = {}
    for prompt in prompts:
        asked.setdefault(prompt.text, []).append(live.match.players[prompt.seat].name)
    return "; ".join(text.replace("{player}", listing(who, most=6)) for text, who in asked.items())


def totals_left(live: LiveMatch) -> str:
    """Return the total time left, as ` (4m 12s left)`, of those publicly due to move, or ""."""
    left = [live.clocks.totals.get(prompt.seat) for prompt in announced(live.prompts)]
    times = [spell_duration(time) for time in left if time is not None]
    return f" ({listing(times, most=6)} left)" if times else ""


def line_up(live: LiveMatch) -> str:
    players = live.match.lobby.invited if live.match.is_reserved else []
    players = players or live.match.players
    return listing(f"{p.name} (team {p.team})" if p.team else p.name for p in players)


def verdict(live: LiveMatch, outcome: Outcome) -> str:
    table = live.game.table
    won = winners(outcome, table.sides)
    if is_draw(outcome, table.sides):
        return "a draw"
    if not won:
        return "everyone loses" if table.names[1:] else f"{table.names[0]} loses"
    side, names = table.sides[won[0]], listing(table.names[seat] for seat in won)
    if won != [seat for seat, other in enumerate(table.sides) if other == side]:
        return f"{names} {'win' if won[1:] else 'wins'}"
    return f"{names} wins" if side == names else f"{side} ({names}) wins"


def suggestion(
    live: LiveMatch, prompts: Sequence[Prompt], *, private: bool = False, if_needed: bool = False
) -> list[Span]:
    """Return ` Try: ` and a move for the first person who is asked and, `if_needed`, needs one."""
    lesson = next_lesson(live)
    for prompt in prompts:
        if live.match.players[prompt.seat].is_human and not live.match.paused:
            if lesson and lesson.step.seat == prompt.seat:
                return [" Try: ", Code(lesson.step.move)]
            if text := example(live, prompt, private=private, if_needed=if_needed):
                return [" Try: ", Code(text)]
    return []


def own_suggestion(
    live: LiveMatch, seat: Seat, *, private: bool, if_needed: bool = False
) -> list[Span]:
    prompt = known_prompt(live, seat, private=private)
    return suggestion(live, [prompt] if prompt else [], private=private, if_needed=if_needed)


def move_list(title: str, examples: Iterable[tuple[Form, str]]) -> Block:
    """Return a titled list of example moves, with each one's help text in the full layout."""
    moves = [(Code(text), form.help) for form, text in examples]
    full = Bullets([Line([move, f": {help}" if help else ""]) for move, help in moves], title)
    return Either([full], [Bullets([Line([move]) for move, _ in moves], title)])


def sheet_of(live: LiveMatch, *, with_situation: bool = True) -> list[Block]:
    view = live.game.observe(live.state, None)
    title = Strong(", ".join(filter(None, [live.title, live.game.stage(view)])))
    heading = Line([title, f": {situation(live)}"] if with_situation else [title])
    notes = [f"{target}: {text}" for target, text in live.match.play.notes.items()]
    return [heading, *live.game.render(view), *([Bullets([*notes], "Notes")] if notes else [])]


def hand_of(live: LiveMatch, seat: Seat) -> Document:
    return live.game.hand(live.game.observe(live.state, seat), seat)


def hidden_prompt(live: LiveMatch, seat: Seat) -> Line | None:
    """Return, in words, the hidden prompt that the seat must answer, if it has one."""
    prompt = live.required_of(seat)
    if prompt is None or not prompt.hidden:
        return None
    return Line(
        [Strong(sentence(asking(live, [prompt]))), *suggestion(live, [prompt], private=True)]
    )


def with_hint(live: LiveMatch, seat: Seat, hand: Document) -> Document:
    """Return a player's displayed hand, adding any hidden prompt and a move to try."""
    hint = own_suggestion(live, seat, private=True, if_needed=True) if hand else []
    if hand and (secret := hidden_prompt(live, seat)):
        hint = [" ", *secret.spans]
    return [*hand[:-1], followed_by(hand[-1], hint)] if hint else hand


def own_standing(live: LiveMatch, seat: Seat, now: float, *, private: bool) -> str:
    """Return a line such as `SCCG match 3, with bob: alice has 2 moves left (2d left)`."""
    match, player = live.match, live.match.players[seat]
    others = listing((other.name for other in match.players if other is not player), most=3)
    clock, left = live.clocks.of.get(seat), ""
    if clock and (private or not clock.is_secret):
        left = f" ({spell_duration(clock.time_left(now))} left)"
    title = f"{live.title}, with {others}" if others and match.has_started else live.title
    return f"{title}: {situation(live, seat if private else None)}{left}"

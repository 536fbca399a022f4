"""A match in words: whose move it is, a move to try, the sheet and a hand."""

from collections.abc import Iterable, Sequence

from referee.core.contract.game import Outcome, Prompt, winners
from referee.core.grammar.syntax import Form
from referee.core.match.disclosure import public_name, public_prompts
from referee.core.match.live import LiveMatch
from referee.core.values.documents import Block, Bullets, Code, Document, Either, Line, Span, Strong
from referee.core.values.editing import followed_by
from referee.core.values.records import Seat
from referee.core.values.text import listing


def situation(live: LiveMatch) -> str:
    """`alice has 2 moves left`, or how the match ended."""
    match = live.match
    if match.outcome:
        return verdict(live, match.outcome)
    if match.stage == "cancelled":
        return "cancelled"
    if match.stage == "lobby":
        return f"{line_up(live)} waiting to start"
    asked: dict[str, list[str]] = {}
    for prompt in public_prompts(live):
        asked.setdefault(prompt.text, []).append(public_name(live, prompt.seat))
    text = "; ".join(text.replace("{player}", listing(who, most=6)) for text, who in asked.items())
    return f"paused; {text}" if match.paused else text


def line_up(live: LiveMatch) -> str:
    players = live.match.players
    return listing(f"{p.name} (team {p.team})" if p.team else p.name for p in players)


def verdict(live: LiveMatch, outcome: Outcome) -> str:
    table = live.game.table
    won = winners(outcome, table.sides)
    if not won:
        return "a draw"
    side, names = table.sides[won[0]], listing(table.names[seat] for seat in won)
    return f"{names} wins" if side == names else f"{side} ({names}) wins"


def example(live: LiveMatch, prompt: Prompt, *, private: bool) -> str:
    """A move that is legal right now. In public it never depends on what is hidden."""
    kinds = [kind for kind in prompt.moves if private or not kind.secret]
    for form, text in live.grammar.examples(kinds, live.scope(prompt.seat)):
        # "Try: end" is poor advice for someone who may have cards to play.
        return text if form.fields or len(kinds) == len(prompt.moves) else ""
    return ""


def suggestion(live: LiveMatch, prompts: Sequence[Prompt], *, private: bool = False) -> list[Span]:
    """` Try: ...` for the first of these prompts that is a person's."""
    for prompt in prompts:
        if live.match.players[prompt.seat].is_human and not live.match.paused:
            text = example(live, prompt, private=private)
            return [" Try: ", Code(text)] if text else []
    return []


def own_suggestion(live: LiveMatch, seat: Seat, *, private: bool) -> list[Span]:
    prompt = live.prompt_for(seat)
    return suggestion(live, [prompt] if prompt else [], private=private)


def move_list(title: str, examples: Iterable[tuple[Form, str]]) -> Block:
    """Where there is room, each says what it does."""
    moves = [(Code(text), form.help) for form, text in examples]
    full = Bullets([Line([move, f": {help}" if help else ""]) for move, help in moves], title)
    return Either([full], [Bullets([Line([move]) for move, _ in moves], title)])


def sheet_of(live: LiveMatch, *, with_situation: bool = True) -> list[Block]:
    view = live.game.observe(live.state, None)
    title = Strong(", ".join(filter(None, [live.title, live.game.stage(view)])))
    heading = Line([title, f": {situation(live)}"] if with_situation else [title])
    return [heading, *live.game.render(view)]


def hand_of(live: LiveMatch, seat: Seat) -> Document:
    return live.game.hand(live.game.observe(live.state, seat), seat)


def with_hint(live: LiveMatch, seat: Seat, hand: Document) -> Document:
    """With a move to try, if the seat is asked for one."""
    hint = own_suggestion(live, seat, private=True) if hand else []
    return [*hand[:-1], followed_by(hand[-1], hint)] if hint else hand

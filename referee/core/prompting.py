"""Says whose move it is, and shows one that would work."""

from collections.abc import Sequence

from referee.core.contract import Outcome, Prompt, winners
from referee.core.documents import Code, Span
from referee.core.records import Seat
from referee.core.sitting import Sitting
from referee.core.words import listing


def situation(sitting: Sitting) -> str:
    """`alice has 2 moves left`, or how the match ended."""
    match = sitting.match
    if match.outcome:
        return verdict(sitting, match.outcome)
    if match.stage == "cancelled":
        return "cancelled"
    if match.stage == "lobby":
        return f"{line_up(sitting)} waiting to start"
    asked: dict[str, list[str]] = {}
    for prompt in sitting.prompts:
        asked.setdefault(prompt.text, []).append(match.players[prompt.seat].name)
    text = "; ".join(text.replace("{player}", listing(who, most=6)) for text, who in asked.items())
    return f"paused; {text}" if match.paused else text


def line_up(sitting: Sitting) -> str:
    players = sitting.match.players
    return listing(f"{p.name} (team {p.team})" if p.team else p.name for p in players)


def verdict(sitting: Sitting, outcome: Outcome) -> str:
    table = sitting.game.table
    won = winners(outcome, table.sides)
    if not won:
        return "a draw"
    side, names = table.sides[won[0]], listing(table.names[seat] for seat in won)
    return f"{names} wins" if side == names else f"{side} ({names}) wins"


def example(sitting: Sitting, prompt: Prompt, *, private: bool) -> str:
    """A move that is legal right now. In public it never depends on what is hidden."""
    kinds = [kind for kind in prompt.moves if private or not kind.secret]
    for form, text in sitting.grammar.examples(kinds, sitting.scope(prompt.seat)):
        # "Try: end" is poor advice for someone who may have cards to play.
        return text if form.fields or len(kinds) == len(prompt.moves) else ""
    return ""


def suggestion(sitting: Sitting, prompts: Sequence[Prompt], *, private: bool = False) -> list[Span]:
    """` Try: ...` for the first of these prompts that is a person's."""
    for prompt in prompts:
        if sitting.match.players[prompt.seat].is_human and not sitting.match.paused:
            text = example(sitting, prompt, private=private)
            return [" Try: ", Code(text)] if text else []
    return []


def own_suggestion(sitting: Sitting, seat: Seat, *, private: bool) -> list[Span]:
    prompt = sitting.prompt_for(seat)
    return suggestion(sitting, [prompt] if prompt else [], private=private)

"""Tries one card: the same computer plays both sides, and only one of them may use it."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import Any, NamedTuple

import msgspec

from referee.computer import search
from referee.computer.selfplay import SelfPlay, table_for
from referee.computer.thinker import names_any
from referee.core.contract.game import Move, Prompt, Table
from referee.core.contract.results import is_draw, winners
from referee.core.grammar.domains.domain import Scope
from referee.core.grammar.parser import scope_of
from referee.core.grammar.syntax import Form
from referee.core.match.rulebook import Rulebook
from referee.core.values.errors import Refusal

_TRIES = 30
_CARDS_TO_A_COPY = 5
"""A list gets one copy of the card for each so many that it has, where its game allows that."""


class Trial(NamedTuple):
    """One match, as it went for the side with the card."""

    has_won: bool | None
    """`None` for a draw."""
    was_used: bool
    copies: int
    """How many were put in its deck or roster."""


def trial(rulebook: Rulebook, card: str, number: int) -> Trial:
    """Play one match. Each two have the same luck and lists, with the card on opposite sides."""
    table: Table[Any] = table_for(rulebook, None, 0, "")
    play, holder = SelfPlay(rulebook, table, f"playtest {number // 2}"), number % 2
    was_used, copies, form = False, 0, rulebook.list_form
    for prompt in play.prompts():
        is_holder, move = prompt.seat == holder, None
        if form and form.move in prompt.moves:
            scope, rng = scope_of(play.game, play.state, prompt.seat), Random(number // 2)
            names = _list_without(card, form, scope, rng)
            if is_holder:
                names = _list_with(card, names, rulebook, form, scope, rng)
                copies = names.count(card)
            move = form.move(names) if names else None
        move = move or _chosen(play, prompt, barred=() if is_holder else [card])
        tallied = {(seat, name) for seat, _, name in play.apply(prompt, move).tallies}
        was_used |= (holder, card) in tallied or bool(
            is_holder and move and names_any(move, [card])
        )
    has_won = holder in winners(play.outcome, table.sides)
    return Trial(None if is_draw(play.outcome, table.sides) else has_won, was_used, copies)


def _chosen(play: SelfPlay, prompt: Prompt, barred: Sequence[str]) -> Move | None:
    question = replace(play.question(prompt, "normal"), barred=frozenset(barred))
    return search.choose(question, timed=False)


def _list_without(card: str, form: Form, scope: Scope, rng: Random) -> tuple[str, ...]:
    """Return a legal deck or roster that computers can play, or none if none is found."""
    barred = {card, *scope["table"].cards.by_hand}
    for _ in range(_TRIES):
        move = form.draw(dict(scope), rng)
        if move and barred.isdisjoint(names := msgspec.structs.astuple(move)[0]):
            return tuple(names)
    return ()


def _list_with(
    card: str, names: tuple[str, ...], rulebook: Rulebook, form: Form, scope: Scope, rng: Random
) -> tuple[str, ...]:
    """Return the list with the card in place of some others, or as it is if that is not legal."""
    for copies in range(max(1, len(names) // _CARDS_TO_A_COPY), 0, -1) if names else ():
        for _ in range(_TRIES):
            places = rng.sample(range(len(names)), copies)
            changed = tuple(card if at in places else name for at, name in enumerate(names))
            try:
                rulebook.grammar.write(form.move(changed), dict(scope))
            except Refusal:
                continue
            return changed
    return names

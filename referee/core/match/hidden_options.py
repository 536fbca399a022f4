"""Works out from the views whether a move's options are hidden, so that no author need say so.

Whatever is in a seat's view and not in the room's is a secret. A move is secret if its domains so
much as look at one, for any seat. It is not enough to compare the options themselves: they can be
alike by chance, as when no card in a hand is playable, and a public answer would then tell of that.
"""

import dataclasses
from collections.abc import Callable
from itertools import islice
from typing import Any, NoReturn

import msgspec

from referee.core.contract.game import AnyGame
from referee.core.grammar.domains.domain import Field, Scope
from referee.core.grammar.names import Option
from referee.core.grammar.syntax import Form
from referee.core.values.records import Seat

_MOST_MOVES_TRIED = 200


class _Sealed:
    """Stands in a view where a secret was. Any use of it raises an error."""

    def _refuse(self, *_: object) -> NoReturn:
        raise LookupError("a secret was looked at")

    __bool__ = __eq__ = __hash__ = __repr__ = _refuse


def has_hidden_options(game: AnyGame, state: object, form: Form) -> bool:
    if all("view" not in field.domain.needs for field in form.fields):
        return False
    public = game.observe(state, None)
    for seat in range(len(game.table.names)):
        own = game.observe(state, seat)
        if own == public:
            continue
        try:
            sealed = _without_secrets(own, public, seat, lambda _: _Sealed())
            blank = _without_secrets(own, public, seat, lambda the_rooms: the_rooms)
            # A test such as `is None` passes over a seal, but gives the room other options.
            if _moves(game, form, seat, sealed) != _moves(game, form, seat, blank):
                return True
        except Exception:  # A function that misses its secret can fail in any way.
            return True
    return False


def public_options(game: AnyGame, state: object, scope: Scope, field: Field) -> list[Option]:
    """Return what a secret field offers in the room's view, such as a whole pack of cards."""
    try:
        return field.domain.options(scope | {"view": game.observe(state, None)})
    except Exception:  # A function that misses its secret can fail in any way.
        return []


def _moves(game: AnyGame, form: Form, seat: Seat, view: object) -> object:
    scope = {"view": view, "seat": seat, "table": game.table}
    return list(islice(form.moves(scope, None), _MOST_MOVES_TRIED))


def _without_secrets(own: Any, public: Any, seat: Seat, stand_in: Callable[[Any], Any]) -> Any:
    """Copy the view `own`, replacing each part that differs from `public` using `stand_in`."""

    def part(mine: Any, theirs: Any) -> Any:
        return _without_secrets(mine, theirs, seat, stand_in)

    def fields(names: Any) -> dict[str, Any]:
        return {name: part(getattr(own, name), getattr(public, name)) for name in names}

    if own == public:
        return own
    if type(own) is not type(public):
        return stand_in(public)
    if isinstance(own, msgspec.Struct):
        parts = fields(own.__struct_fields__) | _seat_in(own, public, seat)
        return msgspec.structs.replace(own, **parts)
    if dataclasses.is_dataclass(own) and not isinstance(own, type):
        return dataclasses.replace(own, **fields(field.name for field in dataclasses.fields(own)))
    if type(own) is dict and own.keys() == public.keys():
        return {key: part(own[key], public[key]) for key in own}
    if type(own) in (list, tuple) and len(own) == len(public):
        return type(own)(map(part, own, public))
    return stand_in(public)


def _seat_in(own: msgspec.Struct, public: msgspec.Struct, seat: Seat) -> dict[str, Seat]:
    """Return the fields that only say whose view it is, which is no secret."""
    names = {"seat", "me", "viewer"}.intersection(own.__struct_fields__)
    return {
        name: seat for name in names if (getattr(own, name), getattr(public, name)) == (seat, None)
    }

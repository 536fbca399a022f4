"""What each field of each move could name just now, whether or not it is allowed."""

from collections.abc import Callable, Container, Iterator
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any

from referee.core.contract.cards import Cards
from referee.core.contract.game import Move, Prompt, Table
from referee.core.grammar.domains.by_name import ByName
from referee.core.grammar.domains.domain import Field, Scope
from referee.core.grammar.names import Option, people_in
from referee.core.grammar.sentences.lexicon import Lexicon, Names
from referee.core.grammar.sentences.tokens import Token
from referee.core.grammar.syntax import Form
from referee.core.values.records import Seat
from referee.core.values.text import key

_MOST_SCOPES = 8
_ENOUGH_OPTIONS = 1500
_ENOUGH_PIECES = 20


@lru_cache(maxsize=16)
def _card_names(cards: Cards) -> Names:
    return Names((text, card.name) for card in cards for text in (card.name, *card.aliases))


_other_names = lru_cache(maxsize=256)(Names)


class Position:
    """One player's position. It never looks at what is hidden, so no reading can depend on that."""

    def __init__(
        self,
        lexicon: Lexicon,
        scope: Scope,
        prompt: Prompt | None,
        is_secret: Callable[[Form], bool],
        rooms_view: Callable[[], object],
    ) -> None:
        self.scope, self.forms = scope, lexicon.forms
        self.is_secret, self._rooms_view = is_secret, rooms_view
        self.table: Table[Any] = scope["table"]
        self.seat: Seat = scope["seat"]
        self.people = people_in(scope)
        self.open = list(prompt.moves) if prompt else []
        self.default = type(prompt.default) if prompt else None
        self.is_preparing = prompt is not None and prompt.preparing
        open_forms = (words for words in self.forms if words.form.move in self.open)
        self.open_verbs = {verb for words in open_forms for verb in words.verbs}

    @cached_property
    def _offers(self) -> dict[tuple[Form, str], dict[str, list[Option]]]:
        return {
            (form, field.name): offered
            for form in (words.form for words in self.forms)
            for field, offered in _walk(form, self)
        }

    def offered(self, form: Form, field: str) -> dict[str, list[Option]] | None:
        """Return a field's options by name, or `None` if they are secret or cannot be known."""
        return self._offers.get((form, field))

    @cached_property
    def pieces(self) -> dict[str, list[Option]]:
        """The options, by name, that have an owner."""
        pieces: dict[str, list[Option]] = {}
        for offered in self._offers.values():
            for name, options in offered.items():
                if options[0].owner is not None:
                    pieces.setdefault(name, []).extend(options)
        return pieces

    def is_offered(self, token: Token, moves: Container[type[Move]]) -> bool:
        """Return whether a field of any of these moves offers what a token names, or may do."""
        forms = [words.form for words in self.forms if words.form.move in moves]
        offers = (self.offered(form, field.name) for form in forms for field in form.fields)
        return any(token.among(self.pieces if each is None else each) for each in offers)

    def names(self) -> list[Names]:
        """Return the names of the cards, of the players, and of all else that a field offers."""
        keys = self.table.cards.keys
        spellings = {
            (text, name)
            for offered in self._offers.values()
            for name, options in offered.items()
            for text in {name, *(alias for option in options[:2] for alias in option.aliases)}
            if keys.get(key(text)) != name
        }
        spellings |= {
            (text, o.name) for o in self._public_options() for text in (o.name, *o.aliases)
        }
        names, offered_names = self.people.names, {name for _, name in spellings}
        nicks = list(zip(self.people.nicks, names, strict=True))
        spellings |= {(nick, name) for nick, name in nicks if name in offered_names}
        players = _other_names((*zip(names, names, strict=True), *nicks))
        return [_card_names(self.table.cards), players, _other_names(tuple(sorted(spellings)))]

    def _public_options(self) -> Iterator[Option]:
        """Yield what secret fields offer in the room's view, where no cards give their names."""
        for form in (words.form for words in self.forms if not self.table.cards.keys):
            if form.fields and self.is_hidden(form, form.fields[0]):
                try:
                    yield from form.fields[0].domain.options(
                        self.scope | {"view": self._rooms_view()}
                    )
                except Exception:  # A function that misses its secret can fail in any way.
                    continue

    def is_hidden(self, form: Form, field: Field) -> bool:
        return "view" in field.domain.needs and self.is_secret(form)


def _walk(form: Form, position: Position) -> Iterator[tuple[Field, dict[str, list[Option]]]]:
    """Yield each field's options, for some values of the earlier fields that they hang on."""
    scopes = [position.scope]
    for at, field in enumerate(form.fields):
        if position.is_hidden(form, field):
            return
        options: list[Option] = []
        fitting = [each for each in scopes if each.keys() >= field.domain.needs]
        for each in fitting:
            options += field.domain.options(each)
            is_of_pieces = bool(options) and options[0].owner is not None
            if len(options) > (_ENOUGH_PIECES if is_of_pieces else _ENOUGH_OPTIONS):
                break
        if fitting:
            offered: dict[str, list[Option]] = {}
            for option in options:
                offered.setdefault(option.name, []).append(option)
            yield field, offered
        later = (other.domain for other in form.fields[at + 1 :])
        if any(field.name in domain.needs and isinstance(domain, ByName) for domain in later):
            wider = (
                {**each, field.name: value}
                for each in fitting
                for value in field.domain.sample(field, each, None)
            )
            scopes = list(islice(wider, _MOST_SCOPES)) or scopes

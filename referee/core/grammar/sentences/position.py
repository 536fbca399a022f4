"""What each field of each move could name just now, whether or not it is allowed."""

from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any

from referee.core.contract.cards import Cards
from referee.core.contract.game import Prompt, Table
from referee.core.grammar.domains.by_name import ByName
from referee.core.grammar.domains.domain import Field, Scope
from referee.core.grammar.names import Option, people_in
from referee.core.grammar.sentences.effort import Effort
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
    """It never looks at what is hidden, so that no reading can depend on that."""

    def __init__(
        self,
        lexicon: Lexicon,
        scope: Scope,
        prompt: Prompt | None,
        is_secret: Callable[[Form], bool],
        *,
        is_bare_answer: bool,
    ) -> None:
        self.is_secret, self.is_bare_answer = is_secret, is_bare_answer
        self.scope = scope
        self.table: Table[Any] = scope["table"]
        self.seat: Seat = scope["seat"]
        self.people = people_in(scope)
        self.open = list(prompt.moves) if prompt else []
        self.choosing = [move for move in self.open if move.__struct_fields__]
        """The open moves that name anything."""
        self.is_preparing = prompt is not None and prompt.preparing
        self.forms, self.effort = lexicon.forms, Effort()
        open_forms = (words for words in self.forms if words.form.move in self.open)
        self.open_verbs = {verb for words in open_forms for verb in words.verbs}

    def is_card(self, token: Token) -> bool:
        return any(key(name) in self.table.cards.keys for name in token.names)

    @cached_property
    def _offers(self) -> dict[tuple[Form, str], dict[str, list[Option]]]:
        return {
            (form, field.name): offered
            for form in (words.form for words in self.forms)
            for field, offered in _walk(form, self)
        }

    def offered(self, form: Form, field: str) -> dict[str, list[Option]] | None:
        """Options by name; `None` if they are secret, or hang on a field that allows nothing."""
        return self._offers.get((form, field))

    @cached_property
    def pieces(self) -> dict[str, list[Option]]:
        """All that has an owner."""
        pieces: dict[str, list[Option]] = {}
        for offered in self._offers.values():
            for name, options in offered.items():
                if options[0].owner is not None:
                    pieces.setdefault(name, []).extend(options)
        return pieces

    def holds_pieces(self, form: Form, field: str) -> bool | None:
        offered = self.offered(form, field)
        return next(iter(offered.values()))[0].owner is not None if offered else None

    def plain_names(self) -> list[Names]:
        """The cards and the players, which cost nothing to find."""
        names, nicks = self.people.names, self.people.nicks
        players = (*zip(names, names, strict=True), *zip(nicks, names, strict=True))
        return [_card_names(self.table.cards), _other_names(players)]

    def all_names(self) -> list[Names]:
        keys = self.table.cards.keys
        spellings = {
            (text, name)
            for offered in self._offers.values()
            for name, options in offered.items()
            for text in {name, *(alias for option in options[:2] for alias in option.aliases)}
            if keys.get(key(text)) != name
        }
        offered_names = {name for _, name in spellings}
        players = zip(self.people.nicks, self.people.names, strict=True)
        spellings |= {(nick, name) for nick, name in players if name in offered_names}
        return [*self.plain_names(), _other_names(tuple(sorted(spellings)))]

    def is_hidden(self, form: Form, field: Field) -> bool:
        return "view" in field.domain.needs and self.is_secret(form)


def _walk(form: Form, position: Position) -> Iterator[tuple[Field, dict[str, list[Option]]]]:
    """Each field's options, for some values of the earlier fields that they hang on."""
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

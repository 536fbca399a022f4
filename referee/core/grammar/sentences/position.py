"""What each field of each move could name just now, whether or not it is allowed."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import islice

from referee.core.contract.game import Move, Prompt
from referee.core.grammar.domains.domain import Field, Scope
from referee.core.grammar.names import Option, people_in
from referee.core.grammar.sentences.lexicon import FormWords, Names
from referee.core.grammar.sentences.tokens import Token
from referee.core.grammar.syntax import Form
from referee.core.values.text import key

Offered = dict[str, list[Option]]
"""Options by their name."""

_MOST_SCOPES = 8
_names = lru_cache(maxsize=64)(Names)


@dataclass
class Position:
    """One player's position. It never looks at what is hidden, so no reading can depend on that."""

    forms: Sequence[FormWords]
    scope: Scope
    prompt: Prompt | None
    is_secret: Callable[[Form], bool]
    public_options: Callable[[Field], list[Option]]
    """What a secret field offers in the room's view."""

    def __post_init__(self) -> None:
        self.table, self.seat = self.scope["table"], self.scope["seat"]
        self.people, self.open = people_in(self.scope), self.prompt.moves if self.prompt else ()
        self.open_verbs = {verb for w in self.forms if w.form.move in self.open for verb in w.verbs}
        self.offers = dict(each for words in self.forms for each in self._walk(words.form))
        """Each field's options, unless they are secret or cannot be known."""
        self.pieces = _by_name([o for o in self._all_offered() if o.owner is not None])
        self.moves_offering = cache(self._moves_offering)

    def _all_offered(self) -> Iterator[Option]:
        return (o for offered in self.offers.values() for each in offered.values() for o in each)

    def _walk(self, form: Form) -> Iterator[tuple[tuple[Form, str], Offered]]:
        """Yield each field's options, for some values of the earlier fields that they hang on."""
        scopes = [self.scope]
        for at, field in enumerate(form.fields):
            if self.is_hidden(form, field):
                return
            fitting = [each for each in scopes if each.keys() >= field.domain.needs]
            domain = field.domain
            if fitting:
                yield (form, field.name), _by_name([o for s in fitting for o in domain.options(s)])
            if any(field.name in later.domain.needs for later in form.fields[at + 1 :]):
                values = ((s, value) for s in fitting for value in domain.sample(field, s, None))
                scopes = [{**s, field.name: v} for s, v in islice(values, _MOST_SCOPES)] or scopes

    def implied(self, form: Form) -> dict[str, Sequence[str]]:
        """Return the name of each field's usual option, such as the tower that is under attack."""
        fixed = [field.name for field in form.fields if self.scope.keys() >= field.domain.needs]
        offers = {field: self.offers.get((form, field), {}) for field in fixed}
        return {at: [name] for at in fixed for name, (o, *_) in offers[at].items() if o.implied}

    def is_hidden(self, form: Form, field: Field) -> bool:
        return "view" in field.domain.needs and self.is_secret(form)

    def _moves_offering(self, token: Token) -> set[type[Move]]:
        """Return the moves with a field that offers what a token names, or may do."""
        fields = ((words.form, name) for words in self.forms for name in words.form.field_named)
        return {key[0].move for key in fields if token.among(self.offers.get(key, self.pieces))}

    def is_another_player(self, token: Token) -> bool:
        named = [seat for seat, name in enumerate(self.table.names) if name in token.names]
        seats = token.owners if not token.names else () if token.among(self.pieces) else named
        return bool(seats and self.seat not in seats)

    def is_a_thing(self, name: str) -> bool:
        return name in self._things or key(name) in self.table.cards.keys

    @cached_property
    def _things(self) -> dict[str, Sequence[str]]:
        """The aliases of all that a field offers, by its name."""
        firsts = (w.form.fields[0] for w in self.forms if w.form.fields and self.is_secret(w.form))
        secret = [o for f in firsts if not self.table.cards.keys for o in self.public_options(f)]
        return {option.name: option.aliases for option in (*secret, *self._all_offered())}

    def names(self) -> Names:
        """Return the names of the cards, of the players, and of all else that a field offers."""
        things = [*((card.name, card.aliases) for card in self.table.cards), *self._things.items()]
        things += zip(self.people.names, zip(self.people.nicks), strict=True)
        return _names(frozenset((text, name) for name, more in things for text in (name, *more)))

    def spell(self, mention: Token) -> str:
        """Return one of what a mention names, in words that will be read as the same again."""
        if mention.role != "name":
            excepted = mention.names[:1] if mention.role == "all" else ()
            return " ".join([mention.text, *excepted])
        text = mention.names[0] if len(mention.names) == 1 else mention.text
        if mention.owners and mention.names:
            owner = f"{self.table.names[min(mention.owners)]}'s"
            text = f"{owner if len(mention.owners) == 1 else 'enemy'} {text}"
        return text if mention.tag is None else f"{text}#{mention.tag}"


def _by_name(options: list[Option]) -> Offered:
    offered: Offered = {}
    for option in options:
        offered.setdefault(option.name, []).append(option)
    return offered

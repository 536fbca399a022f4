"""A declared move, taken apart once into syntax and fields, by which it is written and drawn."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, pairwise, product
from random import Random
from typing import Annotated, NamedTuple, get_args, get_origin, get_type_hints

import msgspec

from referee.core.contract.game import Move
from referee.core.grammar.domains.any_text import Text
from referee.core.grammar.domains.domain import GIVEN, WRITTEN, Domain, Field, Scope
from referee.core.values.errors import DeclarationError, Refusal
from referee.core.values.text import Words, did_you_mean, key, listing

_GROUP = re.compile(r"\[([^\[\]]*)\]|([^\[\]\s]+)|(\S)")
_SLOT = re.compile(r"\{(\w+)\}")


class Keyword(NamedTuple):
    """A fixed word of the syntax: how it is written, and the keys of all its spellings."""

    text: str
    keys: tuple[str, ...]


Part = Keyword | str
"""A keyword, or the name of a field."""

Pattern = tuple[Part, ...]
"""A syntax with one choice of its optional groups."""


class Shape(msgspec.Struct):
    """A line laid over a pattern: the words in each slot, and whether a keyword is misspelt."""

    slots: dict[str, Words]
    typo: bool


class Group(NamedTuple):
    parts: tuple[Part, ...]
    optional: bool

    def slots(self) -> list[str]:
        return [part for part in self.parts if isinstance(part, str)]


class Form:
    """One `Move` class, taken apart into its syntax and its fields."""

    def __init__(self, move: type[Move]) -> None:
        self.move = move
        self.secret = move.secret
        self.help = " ".join((move.__doc__ or "").split())
        for attribute in ("syntax", "example"):
            if not getattr(move, attribute, None) or attribute in move.__struct_fields__:
                raise self._mistake(f'needs `{attribute} = "..."`, with no type annotation')
        syntaxes = (move.syntax,) if isinstance(move.syntax, str) else move.syntax
        orders = [self._groups(syntax) for syntax in syntaxes]
        # What is optional and holds no field is there to be understood, never to be written.
        self.groups = [group for group in orders[0] if group.slots() or not group.optional]
        self.fields = self._fields(orders)
        self.field_named = {field.name: field for field in self.fields}
        self.patterns = sorted(chain(*map(_patterns, orders)), key=len, reverse=True)
        keywords = (part for group in self.groups for part in group.parts)
        self.verb = next((part.text for part in keywords if isinstance(part, Keyword)), "")
        self.texts = frozenset(f.name for f in self.fields if isinstance(f.domain, Text))
        """The fields of free text."""
        self.is_bare_text = not self.verb and len(self.texts) == len(self.fields)
        """Whether the move is free text with no verb, so that any line may be it."""
        self.is_strict = bool(self.texts) or any(f.domain.exact for f in self.fields)
        """Whether the move is typed only in its declared syntax, never as a sentence."""
        if any(self.texts.issuperset(pair) for each in self.patterns for pair in pairwise(each)):
            raise self._mistake("has two Text fields in a row: put a word between them")

    def is_called(self, verb: str) -> bool:
        """Return whether `verb` is a spelling of any keyword in the move's syntax."""
        keywords = (part for part in self.patterns[-1] if isinstance(part, Keyword))
        return any(key(verb) in keyword.keys for keyword in keywords)

    def openings(self) -> Iterator[tuple[str, str]]:
        """Yield the first two words, normalised, of each way to type the move; "" for a field."""
        for pattern in self.patterns:
            first, second = (
                p.keys if isinstance(p, Keyword) else ("",) for p in (*pattern, "")[:2]
            )
            yield from product(first, second)

    def usage(self) -> str:
        """Return the syntax as help shows it: `WHO attack TARGET [boost BOOST]`."""
        spelt = []
        for group in self.groups:
            words = (part.upper() if isinstance(part, str) else part.text for part in group.parts)
            spelt.append(f"[{' '.join(words)}]" if group.optional else " ".join(words))
        return " ".join(spelt)

    def write(self, move: Move, scope: Scope) -> str:
        """Return the move as a player would type it. Raises `Refusal` if it is not allowed."""
        texts: dict[str, str] = {}
        scope = {**scope, WRITTEN: texts.values()}
        for field in self.fields:
            value = getattr(move, field.name)
            if field.optional and value == field.default:
                fit = field.domain.left_out(field, scope)
                if not fit.allowed or fit.value != value:
                    raise Refusal(fit.refusal or f"That needs its {field.name}.")
            else:
                texts[field.name] = field.domain.write(value, scope)
            scope[field.name] = value
        return self.spelt(texts)

    def spelt(self, texts: Mapping[str, str]) -> str:
        """Return the move's text with its fields set to `texts`, omitting parts that lack one."""
        return " ".join(
            texts[part] if isinstance(part, str) else part.text
            for group in self.groups
            if all(slot in texts for slot in group.slots())
            for part in group.parts
        )

    def moves(self, scope: Scope, rng: Random | None) -> Iterator[Move]:
        """Yield legal moves: all choices for a single name, but a sample of lists and numbers."""
        return self._each(0, dict(scope), rng)

    def _each(self, at: int, scope: Scope, rng: Random | None) -> Iterator[Move]:
        if at == len(self.fields):
            yield self.build(scope)
            return
        field = self.fields[at]
        for value in field.domain.sample(field, scope, rng):
            scope[field.name] = value
            yield from self._each(at + 1, scope, rng)

    def draw(self, scope: Scope, rng: Random, at: int = 0) -> Move | None:
        """Return a random legal move, if there is any. The fields' values are left in `scope`."""
        if at == len(self.fields):
            return self.build(scope)
        field = self.fields[at]
        values = field.domain.drawable(field, scope, rng)
        while values:
            scope[field.name] = values.pop(int(rng.random() * len(values)))
            if (move := self.draw(scope, rng, at + 1)) is not None:
                return move
        return None

    def build(self, scope: Scope) -> Move:
        return self.move(**{name: scope[name] for name in self.field_named})

    def _groups(self, syntax: str) -> list[Group]:
        groups = []
        for optional, required, stray in _GROUP.findall(syntax):
            if stray:
                raise self._mistake(f"has an unmatched {stray} in its syntax")
            parts = tuple(map(self._part, (optional or required).split()))
            groups.append(Group(parts, optional=not required))
        if all(group.optional for group in groups):
            raise self._mistake("has a syntax in which everything is optional")
        return groups

    def _part(self, word: str) -> Part:
        fields = self.move.__struct_fields__
        if slot := _SLOT.fullmatch(word):
            if slot[1] not in fields:
                hint = did_you_mean(slot[1], fields)
                raise self._mistake(f"has {word} in its syntax but no such field.{hint}")
            return slot[1]
        spellings = word.split("|")
        keys = tuple(spelling if spelling == "+" else key(spelling) for spelling in spellings)
        if not all(keys) or "{" in word or "}" in word:
            raise self._mistake(f'has "{word}" in its syntax: use words and {{field}}s, spaced')
        return Keyword(spellings[0], keys)

    def _fields(self, orders: Sequence[Sequence[Group]]) -> list[Field]:
        hints = get_type_hints(self.move, include_extras=True)
        fields: list[Field] = []
        for declared in msgspec.structs.fields(self.move):
            name, hint = declared.name, hints[declared.name]
            extras = get_args(hint)[1:] if get_origin(hint) is Annotated else ()
            domain = next((extra for extra in extras if isinstance(extra, Domain)), None)
            if domain is None:
                raise self._mistake(f"has no domain for {name}: write Annotated[..., OneOf(...)]")
            if name in GIVEN:
                raise self._mistake(f"cannot call a field {name}: domains are given that name")
            known = [*GIVEN, *(field.name for field in fields)]
            if unknown := domain.needs.difference(known):
                raise self._mistake(
                    f"has a domain for {name} that asks for `{min(unknown)}`, "
                    f"but it can only ask for {listing(known, 'or')}"
                )
            if not any(name in group.slots() for group in orders[0]):
                raise self._mistake(f"has the field {name} but no {{{name}}} in its syntax")
            optional = not all(
                any(name in group.slots() and not group.optional for group in order)
                for order in orders
            )
            if optional and declared.required:
                raise self._mistake(f"lets {name} be left out, so the field needs a default")
            fields.append(Field(name, domain, optional, declared.default if optional else None))
        return fields

    def _mistake(self, what: str) -> DeclarationError:
        return DeclarationError(f"The move {self.move.__name__} {what}", self.move)


def _patterns(groups: Sequence[Group]) -> Iterator[Pattern]:
    choices = [(group.parts, ()) if group.optional else (group.parts,) for group in groups]
    return (tuple(chain(*chosen)) for chosen in product(*choices))

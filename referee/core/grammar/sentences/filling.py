"""Asks the domains which legal moves a way could be, and words a question about several."""

from collections.abc import Container, Iterator, Mapping, Sequence, Set
from itertools import combinations, islice
from typing import Any, NamedTuple

from msgspec.structs import replace

from referee.core.contract.game import Move
from referee.core.grammar.domains.between import Between
from referee.core.grammar.domains.by_name import with_choices
from referee.core.grammar.domains.domain import Field, Scope
from referee.core.grammar.domains.some_of import SomeOf
from referee.core.grammar.gaps import Gap, gap_among
from referee.core.grammar.names import NameMatcher, Option, distinct, label
from referee.core.grammar.sentences.position import Position
from referee.core.grammar.sentences.tokens import EVERY, Token
from referee.core.grammar.syntax import Form, Keyword
from referee.core.values.errors import Refusal
from referee.core.values.text import LONG_LINE, key, listing, split

Mentioned = Mapping[str, Sequence[Token]]
Said = Mapping[str, Sequence[str]]
"""For each field that has words, those words: one text, or one for each item of a list."""

_MOST_LISTED = 8


class Candidate(NamedTuple):
    """A value for a field, and the words for it."""

    value: Any
    said: Sequence[str]


class Filled(NamedTuple):
    """One legal move; or several that first differ in one field; or why there is none."""

    form: Form
    versions: list[list[str]]
    """Each move in its declared form, part by part."""
    move: Move | None = None
    open_field: Field | None = None
    refusal: str = ""


def declared(form: Form, said: Said) -> list[str]:
    """Return the parts of a move in its declared order, though it may lack some."""
    parts: list[str] = []
    for group in form.groups:
        if not group.optional or all(said.get(slot) for slot in group.slots()):
            for part in group.parts:
                items = [part.text] if isinstance(part, Keyword) else said.get(part, ())
                parts += [text for item in items for text in (",", item)][1:]
    return parts


def spelt(slots: Mentioned, position: Position) -> dict[str, Sequence[str]]:
    """Return each field's words, with a name said once for each of its count."""

    def texts(token: Token) -> list[str]:
        return [position.spell(token)] * token.count or [f"all {position.spell(token)}"]

    return {name: [text for t in tokens for text in texts(t)] for name, tokens in slots.items()}


class Filler:
    """Settles the fields of one move in turn."""

    def __init__(self, form: Form, slots: Mentioned, position: Position) -> None:
        self._form, self._slots, self._position = form, slots, position
        self._matcher = NameMatcher(position.scope, LONG_LINE)

    def filled(self) -> Filled:
        """Return what the words could be. A field is settled if only one value is legal."""
        form, scope = self._form, dict(self._position.scope)
        said = spelt(self._slots, self._position)
        for at, field in enumerate(form.fields):
            viable = list(self._viable(at, scope))
            if not viable:
                refusals = self._refusals(0, self._position.scope, [])
                return Filled(form, [], refusal=min(refusals, default=(0, 0, ""))[2])
            # A card that was not named is never played, since that would show it.
            is_unnamed = field.name not in self._slots and not field.optional
            if viable[1:] or (is_unnamed and self._position.is_hidden(form, field)):
                versions = [declared(form, said | {field.name: each.said}) for each in viable]
                return Filled(form, versions, open_field=field)
            scope[field.name], said[field.name] = viable[0]
        return Filled(form, [declared(form, said)], form.build(scope))

    def _viable(self, at: int, scope: Scope) -> Iterator[Candidate]:
        """Yield a field's candidates with which all the later fields can be filled too."""
        field, is_last = self._form.fields[at], at + 1 == len(self._form.fields)
        for each in self._candidates(field, scope):
            if is_last or any(self._viable(at + 1, {**scope, field.name: each.value})):
                yield each

    def _candidates(self, field: Field, scope: Scope) -> Iterator[Candidate]:
        """Yield the allowed values that a field's words, or the lack of any, could mean."""
        domain, mentions = field.domain, self._slots.get(field.name, ())
        if not mentions and field.optional and (fit := domain.left_out(field, scope)).allowed:
            is_default = fit.value == field.default
            yield Candidate(fit.value, [] if is_default else [domain.write(fit.value, scope)])
        elif isinstance(domain, Between):
            low, high = domain.bounds(scope)
            typed = [str(high) if each.role == "all" else each.text for each in mentions]
            for text in typed or dict.fromkeys([str(low), str(high)]):
                amount = domain.read([text], field, scope, self._matcher)
                if amount and amount.allowed:
                    yield Candidate(amount.value, [amount.text])
        elif isinstance(domain, SomeOf):
            lists = self._lists(domain, mentions, scope)
            yield from (each for each in lists if _is_allowed(field, each, scope))
        else:
            options = domain.options(scope)
            for option in _meant(mentions[0] if mentions else None, options):
                candidate = Candidate(option.value, [label(option, options, self._position.table)])
                if domain.is_single or _is_allowed(field, candidate, scope):
                    yield candidate

    def _lists(self, domain: SomeOf, mentions: Sequence[Token], scope: Scope) -> list[Candidate]:
        options, table = domain.options(scope), self._position.table
        values = tuple(option.value for option in options if not option.refusal)
        everything = [Candidate(values, [domain.everything])] if domain.everything else []
        is_open = not mentions or (mentions[0].text == "both" and len(values) != 2)
        if not is_open and mentions[0].role == "all" and not mentions[0].names:
            return everything
        lists = [[o] for o in _meant(None, options)] if is_open else _selections(mentions, options)
        texts = ([label(option, options, table) for option in each] for each in lists)
        named = map(Candidate, (tuple(option.value for option in each) for each in lists), texts)
        return [*named, *everything] if is_open and values[1:] else list(named)

    def _refusals(self, at: int, scope: Scope, others: list[str]) -> Iterator[tuple[int, int, str]]:
        """Yield refusals, ranked by how far they get, and by how little they name other choices."""
        field = self._form.fields[at]
        candidates = list(self._candidates(field, scope))[:_MOST_LISTED]
        if not candidates and (refusal := self._refusal(field, scope)):
            yield -at, sum(other in refusal for other in others), refusal
        for candidate in candidates:
            rivals = [text for each in candidates if each is not candidate for text in each.said]
            wider = {**scope, field.name: candidate.value}
            yield from self._refusals(at + 1, wider, others + rivals)

    def _refusal(self, field: Field, scope: Scope) -> str:
        domain, mentions = field.domain, self._slots.get(field.name)
        if not mentions or (isinstance(domain, SomeOf) and mentions[0].role == "all"):
            is_long_list = isinstance(domain, SomeOf) and domain.allowed_values(scope)[1] > 1
            return "" if is_long_list and not mentions else domain.why_none(field, scope)
        options = domain.options(scope)
        for mention in mentions:
            reasons = [option.refusal for option in options if mention.means(option)]
            if reasons and all(reasons):
                return with_choices(reasons[0], options, scope)
        if all(option.owner is None for option in options):
            mentions = [replace(m, owners=None, tag=None) if m.names else m for m in mentions]
        text = ", ".join(spelt({field.name: mentions}, self._position)[field.name])
        fit = domain.read(split(text), field, scope, self._matcher)
        return fit.refusal if fit else ""


def _meant(mention: Token | None, options: Sequence[Option]) -> list[Option]:
    """Return the allowed options that a mention means. A player means their usual thing."""
    if mention is None:
        return distinct([option for option in options if not option.refusal])
    named = [option for option in options if mention.means(option) and not option.refusal]
    best = [o for o in named if (key(o.name) == key(mention.text) if mention.names else o.implied)]
    return distinct(best or named)


def _selections(mentions: Sequence[Token], options: Sequence[Option]) -> list[list[Option]]:
    """Return a list of options for each thing that the first unclear mention could be."""
    selections: list[list[Option]] = [[]]
    for mention in mentions:
        wider = []
        for chosen in selections:
            left = [option for option in options if option not in chosen]
            groups = _groups(mention, left)
            wider += [chosen + group for group in (groups if len(selections) == 1 else groups[:1])]
        selections = wider
    return selections


def _groups(mention: Token, left: Sequence[Option]) -> list[list[Option]]:
    is_exception = mention.role == "all"
    every = [o for o in left if mention.means(o) != is_exception and not o.refusal]
    if is_exception or mention.count == EVERY or (mention.is_plural and mention.count == 1):
        return [every] if every else []
    if mention.count == 1:
        return [[option] for option in _meant(mention, left)]
    if len(every) == mention.count or len(distinct(every)) == 1:
        return [every[: mention.count]] if len(every) >= mention.count else []
    return [list(group) for group in islice(combinations(every, mention.count), _MOST_LISTED)]


def _is_allowed(field: Field, candidate: Candidate, scope: Scope) -> bool:
    try:
        field.domain.write(candidate.value, scope)
    except Refusal:
        return False
    return True


def question(
    filled: Sequence[Filled], doers: Set[str | None], typed: Container[str]
) -> tuple[str, Gap]:
    """Return a question and its gap. `typed` are the fields that the line had words for."""
    versions = [version for each in filled for version in each.versions]
    fields = {each.open_field.name if each.open_field else "" for each in filled}
    field = filled[0].open_field if len(fields) == 1 else None
    is_typed = any(name in typed for name in fields)
    asks_who = fields <= doers and not is_typed and len({v[0] for v in versions}) > 1
    if asks_who:  # Moves that share a verb may spell it differently.
        versions = [[version[0], *versions[0][1:]] for version in versions]
    gap = gap_among(versions)
    listed = listing(gap.choices, "or", _MOST_LISTED)
    if field and isinstance(field.domain, Between):
        return f"How many: {gap.choices[0]} to {gap.choices[-1]}?", Gap(gap.before, gap.after, [])
    if asks_who and gap.after:
        return f"Who is to {gap.after}: {listed}?", gap
    part = field.name if field and not is_typed and field.name != "who" else "do you mean"
    return f"Which {part}: {listed}?", gap

"""Puts several moves that a line could be as one question, about the part in which they differ."""

from collections.abc import Container, Sequence, Set
from itertools import takewhile

from referee.core.grammar.domains.between import Between
from referee.core.grammar.parser import Gap
from referee.core.grammar.sentences.filling import Filled, joined
from referee.core.values.text import listing

_MOST_LISTED = 8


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
    versions = [list(version) for version in dict.fromkeys(map(tuple, versions))]
    shortest = min(map(len, versions)) - 1
    before = _shared([version[:shortest] for version in versions])
    after = _shared([version[::-1][: shortest - len(before)] for version in versions])[::-1]
    choices = [joined(version[len(before) : len(version) - len(after)]) for version in versions]
    gap = Gap(joined(before), joined(after), choices)
    listed = listing(choices, "or", _MOST_LISTED)
    if field and isinstance(field.domain, Between):
        span = f"{choices[0]} to {choices[-1]}"
        return f"How many: {span}?", Gap(gap.before, gap.after, [])
    if asks_who and after:
        return f"Who is to {gap.after}: {listed}?", gap
    if field is None or is_typed or field.name == "who":
        return f"Which do you mean: {listed}?", gap
    return f"Which {field.name}: {listed}?", gap


def _shared(versions: Sequence[Sequence[str]]) -> list[str]:
    """Return the parts that all the versions begin with."""
    columns = zip(*versions, strict=False)
    return [parts[0] for parts in takewhile(lambda parts: len(set(parts)) == 1, columns)]

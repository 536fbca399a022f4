"""Tab completion, from the same declarations that the grammar reads."""

from collections.abc import Iterator

from referee.core.grammar.domains.domain import Field, Scope
from referee.core.grammar.names import NameMatcher
from referee.core.grammar.syntax import Form, Keyword, Part
from referee.core.values.text import split


def completions(form: Form, scope: Scope, text: str) -> Iterator[tuple[str, int]]:
    """Yield what could come next in a move, each with the number of characters that it replaces."""
    return _Completer(form).walk(0, text.lstrip(), scope)


class _Completer:
    def __init__(self, form: Form) -> None:
        self._fields = form.field_named
        self._parts: list[Part] = []
        self._skips: dict[int, int] = {}
        """The end of each optional group, by its start."""
        for group in form.groups:
            if group.optional:
                self._skips[len(self._parts)] = len(self._parts) + len(group.parts)
            self._parts += group.parts

    def walk(self, at: int, text: str, scope: Scope) -> Iterator[tuple[str, int]]:
        if at == len(self._parts):
            return
        if at in self._skips:
            yield from self.walk(self._skips[at], text, scope)
        part = self._parts[at]
        if isinstance(part, Keyword):
            if part.text.startswith(text.lower()):
                yield f"{part.text} ", len(text)
            elif text.lower().startswith(f"{part.text} "):
                yield from self.walk(at + 1, text[len(part.text) :].lstrip(), scope)
        elif scope.keys() >= self._fields[part].domain.needs:
            yield from self._field(self._fields[part], at, text, scope)

    def _field(self, field: Field, at: int, text: str, scope: Scope) -> Iterator[tuple[str, int]]:
        last = text.rpartition(",")[2].lstrip()
        for spelling in field.domain.spellings(scope):
            if spelling.lower().startswith(last.lower()):
                yield f"{spelling} " if field.domain.is_single else spelling, len(last)
        matcher = NameMatcher(scope, len(text))
        for cut in (cut for cut, letter in enumerate(text) if letter == " "):
            words = split(text[:cut])
            fit = field.domain.read(words, field, scope, matcher) if words else None
            if fit and fit.allowed and not fit.typo:
                yield from self.walk(at + 1, text[cut:].lstrip(), {**scope, field.name: fit.value})

"""Fits what a person wrote to a declared type, and finds every fault rather than the first.

Letter case, hyphens and underscores make no difference in keys, or in values from a fixed set.
"""

import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

import msgspec
from msgspec import inspect as types

from referee.core.contract.cards import NAMES_A_CARD
from referee.core.values.text import did_you_mean, key, listing, quoted

T = TypeVar("T")
Path = tuple[str | int, ...]

_SWITCH = {"on": True, "yes": True, "true": True, "off": False, "no": False, "false": False}
_SEQUENCES = (types.ListType, types.VarTupleType, types.SetType, types.FrozenSetType)
_LARGEST = 10**9
_type_info: Callable[[Any], types.Type] = lru_cache(maxsize=64)(types.type_info)


class Fault(NamedTuple):
    path: Path
    message: str

    def place(self) -> str:
        """Return the path as `powers[2].cost`, counting from 1 as people do."""
        steps = (f"[{step + 1}]" if isinstance(step, int) else f".{step}" for step in self.path)
        return "".join(steps).removeprefix(".")


def conform(
    data: Any, kind: type[T], card_names: Mapping[str, str] | None = None
) -> tuple[T | None, list[Fault]]:
    """Return the data as a `kind`, or `None` and every fault. `card_names` are by their keys."""
    fitter = _Fitter(card_names or {})
    fitted = fitter.fit(data, _type_info(kind), ())
    if fitter.faults:
        return None, fitter.faults
    try:
        return msgspec.convert(fitted, kind), []
    except msgspec.ValidationError as error:
        return None, [Fault((), str(error))]


def wanted(kind: types.Type) -> str:
    """Return a type's description in plain words."""
    if isinstance(kind, types.Metadata):
        return "a card's name" if kind.extra == NAMES_A_CARD else wanted(kind.type)
    if isinstance(kind, types.UnionType):
        return " or ".join(dict.fromkeys(map(wanted, _members(kind))))
    if isinstance(kind, types.LiteralType | types.EnumType):
        return listing(map(str, _choices(kind)), "or")
    if isinstance(kind, types.IntType | types.FloatType):
        noun = "a whole number" if isinstance(kind, types.IntType) else "a number"
        if kind.ge is not None and kind.le is not None:
            return f"{noun} from {kind.ge} to {kind.le}"
        bounds = {"at least": kind.ge, "over": kind.gt, "at most": kind.le, "under": kind.lt}
        limits = [f"{word} {bound}" for word, bound in bounds.items() if bound is not None]
        return ", ".join([noun, *limits])
    if isinstance(kind, _SEQUENCES):
        return "a list"
    if isinstance(kind, types.BoolType):
        return "on or off (true or false)"
    return "text" if isinstance(kind, types.StrType) else "a table"


class _Fitter:
    def __init__(self, card_names: Mapping[str, str]) -> None:
        self._card_names = card_names
        self.faults: list[Fault] = []

    def fit(self, value: Any, kind: types.Type, path: Path) -> Any:
        if isinstance(kind, types.Metadata):
            if kind.extra and kind.extra.items() >= NAMES_A_CARD.items() and isinstance(value, str):
                return self._card_name(value, path)
            return self.fit(value, kind.type, path)
        if isinstance(kind, types.UnionType):
            return self._union(value, kind, path)
        if isinstance(kind, types.StructType) and isinstance(value, dict):
            return self._struct(value, [kind], path)
        if isinstance(kind, types.DictType) and isinstance(value, dict):
            return self._table(value, kind, path)
        if isinstance(kind, _SEQUENCES):
            return self._list(value if isinstance(value, list) else [value], kind, path)
        if isinstance(kind, types.AnyType | types.TupleType):
            return value
        fitted = _scalar(value, kind)
        return self._mismatch(value, kind, path) if fitted is None else fitted

    def _fault(self, path: Path, message: str) -> None:
        self.faults.append(Fault(path, message))

    def _mismatch(self, value: Any, kind: types.Type, path: Path) -> None:
        shown = "a table" if isinstance(value, dict) else quoted(str(value))
        if isinstance(kind, types.StrType) and isinstance(value, int | float):
            shown = f"{value} without quotes"
        choices = map(str, _choices(kind))
        hint = did_you_mean(value, choices) if isinstance(value, str) else ""
        self._fault(path, f"should be {wanted(kind)}, not {shown}.{hint}")

    def _card_name(self, value: str, path: Path) -> str:
        name = self._card_names.get(key(value), "")
        if value and not name:
            hint = did_you_mean(value, self._card_names.values())
            self._fault(path, f"there is no card {quoted(value)}.{hint}")
        return name

    def _union(self, value: Any, kind: types.UnionType, path: Path) -> Any:
        members = _members(kind)
        structs = [member for member in members if isinstance(member, types.StructType)]
        if structs and isinstance(value, dict):
            return self._struct(value, structs, path)
        if len(members) == 1:
            return self.fit(value, members[0], path)
        for member in members:
            trial = _Fitter(self._card_names)
            fitted = trial.fit(value, member, path)
            if not trial.faults:
                return fitted
        return self._mismatch(value, kind, path)

    def _list(self, values: list[Any], kind: Any, path: Path) -> list[Any]:
        if kind.max_length is not None and len(values) > kind.max_length:
            self._fault(path, f"can hold at most {kind.max_length}, not {len(values)}.")
        if kind.min_length is not None and len(values) < kind.min_length:
            self._fault(path, f"needs at least {kind.min_length}, not {len(values)}.")
        return [self.fit(value, kind.item_type, (*path, at)) for at, value in enumerate(values)]

    def _table(self, value: dict[str, Any], kind: types.DictType, path: Path) -> dict[Any, Any]:
        fitted = {}
        for name, item in value.items():
            fitted_name = self.fit(name, kind.key_type, (*path, name))
            if fitted_name and fitted_name in fitted:
                self._fault((*path, name), "is given twice. Keep one.")
            fitted[fitted_name] = self.fit(item, kind.value_type, (*path, name))
        return fitted

    def _struct(self, value: dict[str, Any], kinds: Sequence[types.StructType], path: Path) -> Any:
        given: dict[str, tuple[str, Any]] = {}
        for name, item in value.items():
            if key(name) in given:
                self._fault((*path, name), f"is also given as {given[key(name)][0]}. Keep one.")
            given[key(name)] = name, item
        kind = self._by_tag(given, kinds, path)
        if kind is None:
            return None
        fitted = {kind.tag_field: kind.tag} if kind.tag_field else {}
        fields = {key(field.encode_name): field for field in kind.fields}
        names = [field.encode_name for field in kind.fields]
        for found, (name, item) in given.items():
            if field := fields.get(found):
                fitted[field.encode_name] = self.fit(item, field.type, (*path, field.encode_name))
            else:
                hint = did_you_mean(name, names) or f" Known here: {listing(names) or 'none'}."
                self._fault((*path, name), f"is not known.{hint}")
        for found, field in fields.items():
            if field.required and found not in given:
                self._fault((*path, field.encode_name), f"is missing. Give {wanted(field.type)}.")
        return fitted

    def _by_tag(
        self, given: dict[str, tuple[str, Any]], kinds: Sequence[types.StructType], path: Path
    ) -> types.StructType | None:
        """Pop the tag from `given`, and return the one of `kinds` that it selects, or `None`."""
        tag_field = kinds[0].tag_field
        if tag_field is None:
            return kinds[0]
        tags = types.LiteralType(tuple(str(kind.tag) for kind in kinds))
        if key(tag_field) not in given:
            if len(kinds) == 1:
                return kinds[0]
            self._fault((*path, tag_field), f"is missing. Give {wanted(tags)}.")
            return None
        tag = self.fit(given.pop(key(tag_field))[1], tags, (*path, tag_field))
        return next((kind for kind in kinds if str(kind.tag) == tag), None)


def _members(kind: types.UnionType) -> list[types.Type]:
    return [member for member in kind.types if not isinstance(member, types.NoneType)]


def _choices(kind: types.Type) -> Iterator[Any]:
    if isinstance(kind, types.LiteralType):
        yield from kind.values
    elif isinstance(kind, types.EnumType):
        yield from (member.value for member in kind.cls)
    elif isinstance(kind, types.UnionType):
        for member in kind.types:
            yield from _choices(member)


def _scalar(value: Any, kind: types.Type) -> Any:
    """Return the value as this type holds it, or `None` if it does not fit."""
    if isinstance(value, dict | list):
        return None
    if isinstance(kind, types.BoolType):
        return _SWITCH.get(str(value).strip().lower())
    if isinstance(kind, types.StrType):
        return value if isinstance(value, str) else None
    if isinstance(kind, types.IntType | types.FloatType):
        return _number(value, kind)
    choices = list(_choices(kind))
    if isinstance(value, str) and value not in choices:
        return next((choice for choice in choices if key(str(choice)) == key(value)), None)
    return value if value in choices and not isinstance(value, bool) else None


def _number(value: Any, kind: types.IntType | types.FloatType) -> float | None:
    if isinstance(value, str) and re.search(r"\.\d{3}\b", value):
        return None  # One, or a thousand?
    try:
        number = float(str(value))
    except ValueError:
        return None
    fits = (
        math.isfinite(number)
        and abs(number) <= _LARGEST
        and (kind.ge is None or number >= kind.ge)
        and (kind.gt is None or number > kind.gt)
        and (kind.le is None or number <= kind.le)
        and (kind.lt is None or number < kind.lt)
    )
    if not fits:
        return None
    if isinstance(kind, types.FloatType):
        return number
    return int(number) if number.is_integer() else None

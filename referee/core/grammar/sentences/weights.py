"""The three models' weights, which `scripts/train` makes."""

import gzip
from collections.abc import Iterable
from functools import cache
from importlib.resources import files

import msgspec

FILE_NAME = "weights.json.gz"
Model = dict[str, int]
"""Each feature's weight, in hundredths."""


class Weights(msgspec.Struct):
    gate: Model
    ranker: Model
    judge: Model
    common: frozenset[str]
    """The words of everyday chat, which are never taken for a typo or an abbreviation."""
    digest: str = ""
    """A hash of the features that it was learnt from, which shows when it is stale."""


@cache
def shipped() -> Weights:
    packed = files(__package__).joinpath(FILE_NAME).read_bytes()
    return msgspec.json.decode(gzip.decompress(packed), type=Weights)


def score(model: Model, features: Iterable[str]) -> float:
    """Return the sum of the features' weights, which is the logarithm of the odds."""
    return sum(filter(None, map(model.get, features))) / 100

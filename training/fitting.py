"""Fits the models' weights to lists of features."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

from referee.core.grammar.sentences.weights import Model

_FEWEST_LINES = 3
_SMALLEST_WEIGHT = 8


class Lattice(NamedTuple):
    """All the parses of one line. An item is a way, a clause taken as a remark, or talk."""

    parts: list[list[str]]
    items: list[list[int]]
    """For each item, the parts whose features it has. Talk is first, and the remarks are next."""
    spans: list[tuple[int, int]]
    """For each item but talk, its first and its last clause."""
    clauses: int
    right: list[list[int]]
    """Each right parse, as its items."""


def _matrix(rows: Sequence[Iterable[int]], width: int) -> Any:
    columns = [list(row) for row in rows]
    ends = np.cumsum([0, *map(len, columns)])
    flat = np.fromiter((at for row in columns for at in row), np.int32, ends[-1])
    matrix = sparse.csr_matrix((np.ones(len(flat)), flat, ends), (len(columns), width))
    matrix.sum_duplicates()
    return matrix


def _index(lines: Iterable[Iterable[str]], fewest: int) -> dict[str, int]:
    counts = Counter(feature for line in lines for feature in set(line))
    return {name: at for at, name in enumerate(sorted(n for n in counts if counts[n] >= fewest))}


def _model(index: dict[str, int], weights: Any) -> Model:
    rounded = zip(index, map(round, 100 * weights), strict=True)
    return {name: weight for name, weight in rounded if abs(weight) >= _SMALLEST_WEIGHT}


def logistic(
    lines: Sequence[list[str]], labels: Sequence[bool], slack: float, fewest: int
) -> Model:
    """Return the weights of a logistic regression. More `slack` lets them grow larger."""
    index = _index(lines, fewest)
    matrix = _matrix([[index[f] for f in line if f in index] for line in lines], len(index))
    fitted = LogisticRegression(C=slack, fit_intercept=False, max_iter=500).fit(matrix, labels)
    return _model(index, fitted.coef_[0])


class Ranker:
    """A conditional random field, which makes each line's right parses likely among all."""

    def __init__(self, lattices: Sequence[Lattice]) -> None:
        self.index = _index(
            ((f for p in each.parts for f in p) for each in lattices), _FEWEST_LINES
        )
        parts: list[list[int]] = []
        items: list[list[int]] = []
        right: list[list[int]] = []
        cells, self._line_of_right, self.first_ways = [], [], []
        for line, each in enumerate(lattices):
            self.first_ways.append(len(items) + 1 + each.clauses)
            right += [[len(items) + item for item in parse] for parse in each.right]
            self._line_of_right += [line] * len(each.right)
            items += [[len(parts) + part for part in item] for item in each.items]
            parts += [[self.index[f] for f in part if f in self.index] for part in each.parts]
            kinds = [0] + [1] * each.clauses + [2] * (len(each.spans) - each.clauses)
            cells += [
                (line, k, *span) for k, span in zip(kinds, [(0, 0), *each.spans], strict=True)
            ]
        self._parts, self._items = _matrix(parts, len(self.index)), _matrix(items, len(parts))
        self._right = _matrix(right, len(items))
        self._line, self._kind, self._first, self._last = np.array(cells).T
        self._lengths = np.array([each.clauses for each in lattices])

    def item_scores(self, weights: Any) -> Any:
        return self._items @ (self._parts @ weights)

    def fit(self, penalty: float) -> Any:
        """Return the weights. A line that has no right parse teaches nothing."""
        lines = np.bincount(self._line_of_right, minlength=len(self._lengths)) > 0

        def loss(weights: Any) -> tuple[float, Any]:
            odds = np.exp(np.clip(self.item_scores(weights), -80, 80))
            every, expected = self._over_all_parses(odds)
            each_right = np.exp(self._right @ np.log(odds))
            right = np.bincount(self._line_of_right, each_right, len(lines)) + 1e-300
            expected -= self._right.T @ (each_right / right[self._line_of_right])
            slope = self._parts.T @ (self._items.T @ (expected * lines[self._line]))
            total = np.log(every[lines]).sum() - np.log(right[lines]).sum()
            return total + penalty * weights @ weights / 2, slope + penalty * weights

        start = np.zeros(len(self.index))
        return minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 120}).x

    def model(self, weights: Any) -> Model:
        return _model(self.index, weights)

    def _over_all_parses(self, odds: Any) -> tuple[Any, Any]:
        """Return each line's odds summed over its parses, and each item's share of that sum."""
        count, longest = len(self._lengths), self._lengths.max()
        is_talk, is_remark = self._kind == 0, self._kind == 1
        place = (self._first * longest + self._last) * count + self._line
        steps = np.bincount(place, odds * ~is_talk, longest**2 * count)
        steps = steps.reshape(longest, longest, count)
        ahead, behind = np.zeros((2, longest + 1, count))
        ahead[0], behind[self._lengths, np.arange(count)] = 1, 1
        for at in range(longest):
            ahead[at + 1] = (ahead[: at + 1] * steps[: at + 1, at]).sum(0)
        for at in reversed(range(longest)):
            behind[at] += (steps[at, at:] * behind[at + 1 :]).sum(0)
        # A line that is all remarks is talk, and talk's own features are added to that parse.
        remarks = np.exp(np.bincount(self._line, np.log(odds) * is_remark, count))
        talk = remarks * odds[is_talk]
        every = np.maximum(behind[0] - remarks, 0) + talk
        through = ahead[self._first, self._line] * odds * behind[self._last + 1, self._line]
        through += is_remark * (talk - remarks)[self._line]
        through[is_talk] = talk
        return every, through / every[self._line]

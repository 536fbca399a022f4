"""Fits the models' weights to lists of features."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

from referee.core.grammar.sentences.weights import Model
from training.examples import Lattice

_FEWEST_LINES = 4
"""A feature of fewer lines than this is left out, as is one whose weight is below the smallest."""
_SMALLEST_WEIGHT = 8
_TALK, _REMARK, _WAY = range(3)


def logistic(lines: Sequence[tuple[list[str], bool]]) -> Model:
    """Return the weights of a logistic regression on each line's features and label."""
    index = _index(features for features, _ in lines)
    rows = [[index[each] for each in features if each in index] for features, _ in lines]
    regression = LogisticRegression(C=0.3, fit_intercept=False, max_iter=500)
    regression.fit(_matrix(rows, len(index)), [label for _, label in lines])
    return _model(index, regression.coef_[0])


def ranker(lattices: Iterable[Lattice]) -> Model:
    """Return the weights of a conditional random field, which makes right parses likely."""
    field = _Field(list(lattices))
    start = np.zeros(len(field.index))
    fitted = minimize(field.loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 120})
    return _model(field.index, fitted.x)


class _Field:
    """All the lines' lattices as sparse matrices: features to parts, to items, to right parses."""

    def __init__(self, lattices: Sequence[Lattice]) -> None:
        self.index = _index((name for part in each.parts for name in part) for each in lattices)
        parts: list[list[int]] = []
        items: list[list[int]] = []
        right: list[list[int]] = []
        cells, self._line_of_right = [], []
        for line, each in enumerate(lattices):
            right += [[len(items) + item for item in parse] for parse in each.right]
            self._line_of_right += [line] * len(each.right)
            items += [[len(parts) + part for part in item] for item in each.items]
            parts += [[self.index[f] for f in part if f in self.index] for part in each.parts]
            cells += [(line, _TALK, 0, 0), *((line, _REMARK, at, at) for at in range(each.clauses))]
            cells += [(line, _WAY, first, last) for first, last in each.spans]
        self._parts, self._items = _matrix(parts, len(self.index)), _matrix(items, len(parts))
        self._right = _matrix(right, len(items))
        self._line, self._kind, self._first, self._last = np.array(cells).T
        self._lengths = np.array([each.clauses for each in lattices])

    def loss(self, weights: Any) -> tuple[float, Any]:
        """Return the right parses' negative log-likelihood, with a penalty, and its gradient."""
        scores = np.clip(self._items @ (self._parts @ weights), -80, 80)
        every, shares = self._over_all_parses(scores)
        each_right = np.exp(self._right @ scores)
        right = np.bincount(self._line_of_right, each_right) + 1e-300
        shares -= self._right.T @ (each_right / right[self._line_of_right])
        total = np.log(every).sum() - np.log(right).sum() + weights @ weights / 2
        return total, self._parts.T @ (self._items.T @ shares) + weights

    def _over_all_parses(self, scores: Any) -> tuple[Any, Any]:
        """Return each line's odds summed over its parses, and each item's share of that sum."""
        count, longest, odds = len(self._lengths), self._lengths.max(), np.exp(scores)
        is_talk, is_remark = self._kind == _TALK, self._kind == _REMARK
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
        remarks = np.exp(np.bincount(self._line, scores * is_remark, count))
        talk = remarks * odds[is_talk]
        every = np.maximum(behind[0] - remarks, 0) + talk
        through = ahead[self._first, self._line] * odds * behind[self._last + 1, self._line]
        through += is_remark * (talk - remarks)[self._line]
        through[is_talk] = talk
        return every, through / every[self._line]


def _index(lines: Iterable[Iterable[str]]) -> dict[str, int]:
    counts = Counter(feature for line in lines for feature in set(line))
    kept = sorted(feature for feature, count in counts.items() if count >= _FEWEST_LINES)
    return {feature: column for column, feature in enumerate(kept)}


def _matrix(rows: Sequence[list[int]], width: int) -> Any:
    ends = np.cumsum([0, *map(len, rows)])
    columns = np.fromiter((column for row in rows for column in row), np.int32, ends[-1])
    matrix = sparse.csr_matrix((np.ones(len(columns)), columns, ends), (len(rows), width))
    matrix.sum_duplicates()
    return matrix


def _model(index: dict[str, int], weights: Any) -> Model:
    rounded = zip(index, map(round, 100 * weights), strict=True)
    return {feature: weight for feature, weight in rounded if abs(weight) >= _SMALLEST_WEIGHT}

"""First guesses at a point, which need no plan: start from round numbers, and mend each assumption that fails.

Most guesses also make some or all of the bounds tight, since that is where a claim that is nearly true fails. Guesses
are made in floats, and only one that seems to work is repeated exactly.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache
from itertools import compress
from operator import eq, ge, gt, le, lt
from random import Random
from typing import NamedTuple, TypeVar

from symbolic.kernel.polynomial import TooLarge
from symbolic.kernel.terms import TRUE, Sort, Term, subterms
from symbolic.points.exact import Evaluation, NoValue, Number, Point, Undecided, Value
from symbolic.points.lanes import Lanes
from symbolic.points.plan import range_of
from symbolic.points.roots import ZERO
from symbolic.points.rounding import approximately, decimals, length

# All are squares, so that their roots are rational.
_MILD = (1.0, 1.0, 0.0, 4.0, 0.25)
_MODERATE = (1.0, 0.01, 0.04, 0.16, 0.25, 0.64, 2.25, 4.0, 9.0, 25.0, 100.0)
_UNSQUARE = (1.0, 1.0, 1.0, 2.0, 0.5, 3.0, 1.5, 6.0, 8.0, 0.75, 0.9, 18.0)  # for roots such as sqrt(2*x)
_LOPSIDED = (1.0, 1.0, 1.0, 1.0, 1e8, 1e-8)
_EXTREME = (1.0, 1.0, 0.0, 1e4, 1e-4, 1e8, 1e-8, 1e16, 1e-16)
_KINDS = [(1.0,)] * 2 + [_MILD] * 10 + [_MODERATE] * 14 + [_UNSQUARE] * 16 + [_LOPSIDED] * 10 + [_EXTREME] * 12
_ROUNDER = [1.0, 4.0, 0.25, *[float(f"1e{sign}{k}") for k in range(2, 16, 2) for sign in "+-"]]
_MEETS = {(1, True): gt, (1, False): ge, (-1, True): lt, (-1, False): le, (0, False): eq}
_MOST_CANDIDATES, _MOST_PROPOSALS, _MOST_BITS = 6, 2, 1500
_COMMON_DENOMINATOR = 2**6 * 3**3 * 5**4 * 7
_Real = TypeVar("_Real", float, Fraction)
Confirms = Callable[[Point], bool]


class _Bound(NamedTuple):
    """An assumption in which a variable, or its norm, stands alone on one side."""

    x: Term
    edge: Term
    side: int  # 1 if x lies above the edge, -1 if below, and 0 if on it
    strict: bool
    of_norm: bool

    def placed(self, edge: _Real, old: _Real) -> _Real:
        """A value that lies as far inside the bound as the old one was from 1."""
        size = abs(old) or old + 1
        if edge <= 0:
            return edge + self.side * size
        if size == 1 and not self.strict:
            return edge
        return edge * (max(size, 1 / size) if size != 1 else size * 4) ** self.side


def _is_positive(term: Term) -> bool:
    return (
        term is not ZERO and term.ops.isdisjoint(("sub", "neg", "log")) and all(v.range is Sort.POS for v in term.free)
    )


def _isolated(x: Term, left: Term, right: Term, side: int) -> tuple[Term, Term, int]:
    """Undo the sums and products round x in the left side. `side` is 1 while that is the larger side, or -1, or 0."""
    while left.op in ("add", "sub", "mul", "div") and (x in left.args[0].free) != (x in left.args[1].free):
        is_first = x in left.args[0].free
        inner, other = left.args if is_first else left.args[::-1]
        if left.op == "add":
            right = right - other
        elif left.op == "sub":
            right, side = (right + other, side) if is_first else (other - right, -side)
        elif other.sort is Sort.VEC or not _is_positive(other) or (left.op == "div" and not is_first):
            break
        else:
            right = right / other if left.op == "mul" else other * right
        left = inner
    return left, right, side


def _bound(formula: Term, x: Term) -> _Bound | None:
    low, high = formula.args
    if (x in low.free) == (x in high.free):
        return None
    side = int(formula.op != "eq")
    alone, edge, side = _isolated(x, *((high, low, side) if x in high.free else (low, high, -side)))
    is_bound = alone is x or (alone.op == "norm" and alone.args[0] is x)
    return _Bound(x, edge, side, formula.op == "lt", x is not alone) if is_bound else None


def _bounds(given: Sequence[Term], variables: Sequence[Term]) -> list[_Bound]:
    """An assumption is about a variable that stands alone in it, or else a new one; of these, the one named last."""
    found, seen = [], set[Term]()
    for formula in [formula for formula in given if formula.op in ("le", "lt", "eq")]:
        if not (formula.args[0] is ZERO and formula in range_of(formula.args[1])):
            alone = [side.args[0] if side.op == "norm" else side for side in formula.args]
            for x in sorted(formula.free, key=lambda v: (v not in alone, -variables.index(v))):
                if (x in alone or x not in seen) and (bound := _bound(formula, x)):
                    found.append(bound)
                    seen |= formula.free
                    break
    return found


@cache
def _starts(position: int, sort: Sort) -> list[float]:
    """The values of a claim's first, second or later variable. Most numbers in a claim are meant to be positive."""
    random, chance = Random(position), {Sort.VEC: 0.4, Sort.REAL: 0.1}.get(sort, 0)
    values = [random.choice(kind) * (-1 if len(kind) > 1 and random.random() < chance else 1) for kind in _KINDS]
    return [x or 1.0 for x in values] if sort is Sort.POS else values


@cache
def _tightness(position: int) -> list[bool]:
    random = Random(position)
    return [random.random() < (0, 1, 0.5, 0.8)[lane % 4] for lane in range(len(_KINDS))]


def _pressed(position: int, bound: _Bound) -> list[bool]:
    """The guesses that make a bound tight. An equation always is, a strict bound never, and at 0 claims say little."""
    if not bound.side or bound.strict or bound.edge is ZERO:
        return [not bound.side] * len(_KINDS)
    return _tightness(position)


@cache
def _written(x: float) -> Fraction:
    return Fraction(repr(x))


def _as_value(variable: Term, x: Number) -> Value:
    return (x,) if variable.sort is Sort.VEC else x


class Guesses:
    """One guess in each lane. `starts` has a row for each variable, and `pressed` a row for each bound."""

    def __init__(
        self,
        given: Sequence[Term],
        bounds: Sequence[_Bound],
        starts: dict[Term, list[float]],
        pressed: list[list[bool]],
    ) -> None:
        self.given, self.bounds, self.starts, self.pressed = given, bounds, starts, pressed
        self.lanes = lanes = Lanes(dict(starts), max(map(len, starts.values()), default=1))
        self.moved: list[list[int]] = []  # for each bound, the lanes in which it moved its variable
        for bound, tight in zip(bounds, pressed, strict=True):
            old, edges = lanes.values[bound.x], lanes.of(bound.edge)
            meets = map(_MEETS[bound.side, bound.strict], map(abs, old) if bound.of_norm else old, edges)
            self.moved.append(moved := list(compress(range(lanes.count), map(ge, tight, meets))))
            new = lanes.values[bound.x] = old.copy() if bound.side or bound.of_norm else edges
            for lane in moved if new is not edges else ():
                value = edges[lane] if tight[lane] else bound.placed(edges[lane], old[lane])
                new[lane] = -value if bound.of_norm and old[lane] < 0 else value

    @staticmethod
    def meeting(given: Sequence[Term], variables: Sequence[Term]) -> Guesses:
        bounds = _bounds(given, variables)
        starts = {v: _starts(i, v.range) for i, v in enumerate(variables)}
        return Guesses(given, bounds, starts, [_pressed(*pair) for pair in enumerate(bounds)])

    def witness(self, confirms: Confirms) -> Point | None:
        if (point := self._confirmed(0, confirms)) is not None:
            return point
        lanes = [lane for lane in self._working(TRUE) if lane][:_MOST_PROPOSALS]
        return next(filter(None, (self._confirmed(lane, confirms) for lane in lanes)), None)

    def where(self, target: Term, confirms: Confirms) -> Point | None:
        """A point as plain as can be found, at which the target holds too."""
        if not (lanes := self._working(target)):
            return None
        lanes = self._rational_first(lanes)[:_MOST_CANDIDATES]
        for lane in list(compress(lanes, self.lanes.blurred(lanes).where(target)))[:_MOST_PROPOSALS]:
            if (point := self._confirmed(lane, confirms)) is not None:
                rounder, its_lane = self._roundest(target, lane)
                return point if rounder is self else rounder._confirmed(its_lane, confirms) or point
        return None

    def _working(self, target: Term) -> list[int]:
        working = list(compress(range(self.lanes.count), self.lanes.where(target)))
        for formula in reversed(self.given):
            working = working and list(filter(self.lanes.where(formula).__getitem__, working))
        return working

    def _rational_first(self, lanes: list[int]) -> list[int]:
        """First the lanes in which the roots that equations hold look like short fractions."""
        parts = subterms(*[bound.edge for bound in self.bounds if not bound.side])
        rows = [
            self.lanes.of(term)
            for term in parts
            if term.op == "pow" and term.args[1].value.denominator != 1 or term.op == "pow" and term.args[1].op != "num"
        ]
        return (
            sorted(
                lanes, key=lambda i: any(abs(math.remainder(row[i] * _COMMON_DENOMINATOR, 1)) > 1e-5 for row in rows)
            )
            if rows
            else lanes
        )

    def _repairs(self, lane: int) -> list[tuple[_Bound, bool]]:
        rows = zip(self.bounds, self.pressed, self.moved, strict=True)
        return [(bound, tight[lane]) for bound, tight, moved in rows if lane in moved]

    def _exactly(self, lane: int, digits: int) -> tuple[Point, bool]:
        """The point, and whether an irrational bound had to be rounded to so many digits."""
        point = {v: _as_value(v, _written(values[lane])) for v, values in self.starts.items()}
        rounded = False
        for bound, tight in self._repairs(lane):
            at, x = Evaluation(point), bound.x
            old, value = (at.vector(term)[0] if term.sort is Sort.VEC else at.number(term) for term in (x, bound.edge))
            if bound.side and not isinstance(value, Fraction):
                value, rounded = decimals(approximately(value), digits)[bound.side > 0], True
            if not tight and isinstance(value, Fraction):
                value = bound.placed(value, approximately(old))
            if length(value) > _MOST_BITS:
                raise Undecided
            point[x] = _as_value(x, -value if bound.of_norm and approximately(old) < 0 else value)
        return point, rounded

    def _confirmed(self, lane: int, confirms: Confirms) -> Point | None:
        with suppress(NoValue, Undecided, TooLarge):
            for digits in (1, 3, 6, 12):
                point, rounded = self._exactly(lane, digits)
                if confirms(point):
                    return point
                if not rounded:
                    break
        return None

    def _roundest(self, target: Term, lane: int) -> tuple[Guesses, int]:
        """Bring each variable in turn as near to 1 as still works."""
        best = self
        for v in self.starts:
            x, repairs = best.starts[v][lane], best._repairs(lane)
            if abs(x) not in _MILD and not any(bound.x is v and tight for bound, tight in repairs):
                rounder = [math.copysign(y, x) for y in _ROUNDER if abs(math.log(y)) < abs(math.log(abs(x)))]
                starts = {u: [row[lane]] * len(rounder) for u, row in best.starts.items()} | {v: rounder}
                others = Guesses(self.given, self.bounds, starts, [[row[lane]] * len(rounder) for row in best.pressed])
                better = [other for other in others._working(target) if len(others._repairs(other)) <= len(repairs)]
                best, lane = (others, better[0]) if better else (best, lane)
        return best, lane

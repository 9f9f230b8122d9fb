"""First guesses at a point, which need no plan: start from round numbers, and mend each assumption that fails.

Most guesses also make some or all of the bounds tight, since that is where a claim that is nearly true fails. Guesses are made
in floats, and only one that seems to work is repeated exactly.
"""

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
from symbolic.kernel.terms import TRUE, Sort, Term
from symbolic.points.exact import Evaluation, NoValue, Number, Point, Undecided, Value
from symbolic.points.lanes import Lanes
from symbolic.points.plan import Problem
from symbolic.points.roots import ZERO
from symbolic.points.rounding import approximately, decimals

# All are squares, so that their roots are rational.
_MILD = (1.0, 1.0, 0.0, 4.0, 0.25)
_MODERATE = (1.0, 0.01, 0.04, 0.16, 0.25, 0.64, 2.25, 4.0, 9.0, 25.0, 100.0)
_LOPSIDED = (1.0, 1.0, 1.0, 1.0, 1e8, 1e-8)
_EXTREME = (1.0, 1.0, 0.0, 1e4, 1e-4, 1e8, 1e-8, 1e16, 1e-16)
_KINDS = [(1.0,)] * 2 + [_MILD] * 14 + [_MODERATE] * 18 + [_LOPSIDED] * 14 + [_EXTREME] * 16  # of each guess
_ROUNDER = [1.0, 4.0, 0.25, *[float(f"1e{sign}{k}") for k in range(2, 16, 2) for sign in "+-"]]
_MEETS = {(1, True): gt, (1, False): ge, (-1, True): lt, (-1, False): le, (0, False): eq}
_MOST_PROPOSALS = 2
_Real = TypeVar("_Real", float, Fraction)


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


@cache
def _starts(position: int, is_vector: bool) -> list[float]:
    """The values of a claim's first, second or later variable. Most numbers in a claim are meant to be positive."""
    random, chance = Random(position), 0.4 if is_vector else 0.1
    return [random.choice(kind) * (-1 if len(kind) > 1 and random.random() < chance else 1) + 0.0 for kind in _KINDS]


@cache
def _tightness(position: int) -> list[bool]:
    """Which guesses make a claim's first, second or later bound tight."""
    random = Random(position)
    return [random.random() < (0, 1, 0.5, 0.8)[lane % 4] for lane in range(len(_KINDS))]


def _bounds(problem: Problem) -> list[_Bound]:
    """An assumption is usually about the variable in it that was named last, so that is the one to move."""
    found, position = [], {v: i for i, v in enumerate(problem.variables)}
    for formula in [formula for formula in problem.given if formula.op in ("le", "lt", "eq")]:
        options = []
        for side, (alone, edge) in (-1, formula.args), (1, formula.args[::-1]):
            x = alone.args[0] if alone.op == "norm" else alone
            if x.op == "var" and x not in edge.free:
                options.append(_Bound(x, edge, side * (formula.op != "eq"), formula.op == "lt", x is not alone))
        found += sorted(options, key=lambda bound: position[bound.x])[-1:]
    return found


def _pressed(position: int, bound: _Bound, count: int) -> list[bool]:
    """An equation is always tight. A strict bound cannot be, and at 0 most claims say nothing."""
    if not bound.side or bound.strict or bound.edge is ZERO:
        return [not bound.side] * count
    return _tightness(position)[:count]


class _Guesses:
    """`tight` has a row for each bound."""

    def __init__(
        self,
        problem: Problem,
        bounds: Sequence[_Bound],
        starts: dict[Term, list[float]],
        tight: list[list[bool]],
        count: int,
    ) -> None:
        self.bounds, self.starts, self.tight, lanes = bounds, starts, tight, Lanes(dict(starts), count)
        self.moved: list[list[int]] = []  # for each bound, the lanes in which it moved its variable
        for bound, pressed in zip(bounds, tight, strict=True):
            x, side, old, edges = bound.x, bound.side, lanes.values[bound.x], lanes.of(bound.edge)
            sizes = list(map(abs, old)) if bound.of_norm else old
            meets = map(_MEETS[side, bound.strict], sizes, edges)
            self.moved.append(moved := list(compress(range(count), map(ge, pressed, meets))))
            new = lanes.values[x] = edges if not side and not bound.of_norm else old.copy()
            for lane in moved if new is not edges else ():
                value = edges[lane] if pressed[lane] else bound.placed(edges[lane], old[lane])
                new[lane] = -value if bound.of_norm and old[lane] < 0 else value
        self.values, self.working = lanes.values, list(compress(range(count), lanes.where(problem.target)))
        for formula in reversed(problem.given):
            if self.working:
                self.working = list(filter(lanes.where(formula).__getitem__, self.working))

    def repairs(self, lane: int) -> list[tuple[_Bound, bool]]:
        rows = zip(self.bounds, self.tight, self.moved, strict=True)
        return [(bound, pressed[lane]) for bound, pressed, moved in rows if lane in moved]

    def exactly(self, lane: int, digits: int) -> tuple[Point, bool]:
        """The point, and whether an irrational bound had to be rounded to so many digits."""
        point = {v: _as_value(v, _written(values[lane])) for v, values in self.starts.items()}
        rounded = False
        for bound, pressed in self.repairs(lane):
            at, x = Evaluation(point), bound.x
            old, value = (at.vector(term)[0] if term.sort is Sort.VEC else at.number(term) for term in (x, bound.edge))
            if bound.side and not isinstance(value, Fraction):
                value, rounded = decimals(approximately(value), digits)[bound.side > 0], True
            if not pressed and isinstance(value, Fraction):
                value = bound.placed(value, approximately(old))
            point[x] = _as_value(x, -value if bound.of_norm and self.values[x][lane] < 0 else value)
        return point, rounded


@cache
def _written(x: float) -> Fraction:
    return Fraction(repr(x))


def _as_value(variable: Term, x: Number) -> Value:
    return (x,) if variable.sort is Sort.VEC else x


def _roundest(problem: Problem, bounds: Sequence[_Bound], guesses: _Guesses, lane: int) -> tuple[_Guesses, int]:
    """Bring each variable in turn as near to 1 as still works."""
    for v in problem.variables:
        x, repairs = guesses.starts[v][lane], guesses.repairs(lane)
        if x not in _MILD and x != -1 and not any(bound.x is v and pressed for bound, pressed in repairs):
            rounder = [math.copysign(y, x) for y in _ROUNDER if abs(math.log(y)) < abs(math.log(abs(x)))]
            starts = {u: [values[lane]] * len(rounder) for u, values in guesses.starts.items()} | {v: rounder}
            others = _Guesses(
                problem, bounds, starts, [[row[lane]] * len(rounder) for row in guesses.tight], len(rounder)
            )
            better = [other for other in others.working if len(others.repairs(other)) <= len(repairs)]
            guesses, lane = (others, better[0]) if better else (guesses, lane)
    return guesses, lane


def _confirmed(guesses: _Guesses, lane: int, confirms: Callable[[Point], bool]) -> Point | None:
    with suppress(NoValue, Undecided, TooLarge):
        for digits in (1, 3, 6, 12):
            point, rounded = guesses.exactly(lane, digits)
            if confirms(point):
                return point
            if not rounded:
                break
    return None


def guess(problem: Problem, confirms: Callable[[Point], bool]) -> Point | None:
    """The plainest guess that `confirms` accepts."""
    bounds, is_witness = _bounds(problem), problem.target is TRUE
    for count in (1, len(_KINDS))[not is_witness :]:  # any point will do as a witness, so one guess goes first
        starts = {v: _starts(i, v.sort is Sort.VEC)[:count] for i, v in enumerate(problem.variables)}
        guesses = _Guesses(problem, bounds, starts, [_pressed(*pair, count) for pair in enumerate(bounds)], count)
        for lane in guesses.working[:_MOST_PROPOSALS]:
            if (point := _confirmed(guesses, lane, confirms)) is not None:
                rounder, its_lane = (guesses, lane) if is_witness else _roundest(problem, bounds, guesses, lane)
                return point if rounder is guesses else _confirmed(rounder, its_lane, confirms) or point
    return None

"""First guesses at a point, which need no plan: start from round numbers, and mend each assumption that fails.

All of it is done in floats and in one dimension. Only a guess that seems to work is repeated exactly.
"""

import math
import operator
from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache
from random import Random
from typing import Any

from symbolic.kernel.polynomial import TooLarge
from symbolic.kernel.terms import Sort, Term
from symbolic.points.exact import Evaluation, NoValue, Point, Undecided, Value
from symbolic.points.plan import Problem

Floats = dict[Term, float]
Repairs = list[tuple[Term, Term]]  # each variable in turn, with its new value

_TIE = 1e-13  # relative
_MILD, _EXTREME = (1.0, 1.0, -1.0, 0.0, 4.0, 0.25), (1.0, 1e8, 1e-8, 1e16, 1e-16)  # squares, so roots stay rational
# What each guess starts from, and whether it makes bounds tight.
_GUESSES = [
    ((1.0,), False),
    ((1.0,), True),
    *[(kind, tight) for kind in (_MILD, *[_EXTREME] * 3) for tight in (False, True)],
]
_OPERATIONS: dict[str, Callable[..., Any]] = {
    **{op: getattr(operator, op) for op in ("add", "sub", "neg", "mul", "abs")},
    **{op: getattr(math, op) for op in ("pow", "exp", "log", "ceil", "floor")},
    "div": operator.truediv, "dot": operator.mul, "norm": abs, "min": min, "max": max,
    "not": operator.not_, "and": operator.and_, "or": operator.or_, "implies": operator.le,
    "zero": float, "false": bool, "pi": lambda: math.pi,
    "le": lambda a, b: a - b <= _TIE * abs(b),
    "lt": lambda a, b: b - a > _TIE * abs(b),
    "eq": lambda a, b: abs(a - b) <= _TIE * abs(b),
}
_NO_FLOAT = (ArithmeticError, ValueError, KeyError)


@cache
def _numeral(term: Term) -> float:
    return float(term.value) if term.op == "num" else _OPERATIONS[term.op]()


def _value(term: Term, at: Floats) -> Any:
    args = term.args
    if not args:
        return at[term] if term.free else _numeral(term)
    if term.op == "named":
        return _value(args[0], at)
    if len(args) == 2:
        return _OPERATIONS[term.op](_value(args[0], at), _value(args[1], at))
    return _OPERATIONS[term.op](_value(args[0], at))


@cache
def _alone(formula: Term) -> tuple[Term, Term] | None:
    """A variable that stands alone on one side, and the other side. Raising one spoils no sign, so it comes first."""
    if formula.op not in ("le", "lt", "eq"):
        return None
    sides = [formula.args, formula.args[::-1]][:: 1 if formula.op == "eq" else -1]
    return next(((x, edge) for x, edge in sides if x.op == "var" and x not in edge.free), None)


def _repairs(problem: Problem, start: Floats, tight: bool) -> Repairs | None:
    """What turns `start` into a solution, if this finds one."""
    at, repairs = dict(start), Repairs()
    try:
        for formula in problem.given:
            if (alone := _alone(formula)) is None:
                continue
            x, edge = alone
            if (tight and formula.op == "le" and (edge.args or edge.free or edge.value)) or not _value(formula, at):
                if formula.op == "lt":
                    edge = edge + 1 if x is formula.args[1] else edge / 2 if _value(edge, at) > 0 else edge - 1
                at[x] = _value(edge, at)
                repairs.append((x, edge))
        return repairs if _value(problem.target, at) and all(_value(f, at) for f in problem.given) else None
    except _NO_FLOAT:
        return None


def _milder(x: float) -> Sequence[float]:
    """Rounder numbers on the way from 1 to x."""
    size = round(math.log10(x)) if x > 0 else 0
    return [1.0, *[float(f"1e{k if size > 0 else -k}") for k in range(2, abs(size), 2)]] if x != 1 else ()


def _exactly(start: Floats, repairs: Repairs) -> Point | None:
    """None unless the point is rational."""
    point: dict[Term, Value] = {}
    for v, x in start.items():
        number = Fraction(int(x)) if x.is_integer() else Fraction(repr(x))
        point[v] = (number,) if v.sort is Sort.VEC else number
    with suppress(NoValue, Undecided, TooLarge):
        for v, edge in repairs:
            at = Evaluation(point)
            (value,) = at.vector(edge) if v.sort is Sort.VEC else (at.number(edge),)
            if not isinstance(value, Fraction):
                return None
            point[v] = (value,) if v.sort is Sort.VEC else value
        return point
    return None


def guess(problem: Problem, random: Random) -> Point | None:
    """A proposal, which the caller must confirm."""
    for numbers, tight in _GUESSES:
        start = dict(zip(problem.variables, random.choices(numbers, k=len(problem.variables)), strict=True))
        if (repairs := _repairs(problem, start, tight)) is None:
            continue
        for v, x in start.items():
            for y in _milder(x):
                if (fewer := _repairs(problem, start | {v: y}, tight)) is not None and len(fewer) <= len(repairs):
                    start[v], repairs = y, fewer
                    break
        if (point := _exactly(start, repairs)) is not None:
            return point
    return None

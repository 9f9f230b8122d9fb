"""Sums of squares that exact arithmetic finds with no guess, and so with no sampling."""

from itertools import chain

from symbolic.kernel.logic import gap
from symbolic.kernel.normal import normal
from symbolic.kernel.polynomial import NONNEGATIVE, POSITIVE, Poly, minus, scale, sign, times
from symbolic.kernel.rules import Summand, Theorem, combine, square
from symbolic.kernel.terms import Term
from symbolic.search.forms import factors, is_comparison, numerator, product
from symbolic.search.methods.quadratic import quadratics
from symbolic.search.methods.vectors import gram_pivots
from symbolic.search.rebuild import to_term
from symbolic.search.task import Task

MAX_TERMS = 30


def _as_one_square(p: Poly) -> Summand | None:
    """p as an evidently nonnegative weight times squared factors."""
    number, found = factors(p)
    squared = [(q, k) for q, k in found if not sign(q)]
    if number < 0 or any(k % 2 for _, k in squared):
        return None
    weight = scale(number, product((q, k) for q, k in found if sign(q)))
    return to_term(weight), tuple(square(to_term(q)) for q, k in squared for _ in range(k // 2))


def _pivot(p: Poly) -> tuple[Poly, Term] | None:
    """(a, root), where a is a positive monomial and p - root**2/(4*a) has lost a variable."""
    scalar = ((a, 2 * to_term(a) * y + to_term(b)) for y, a, b, _ in quadratics(p))
    return next(((a, root) for a, root in chain(gram_pivots(p), scalar) if len(a) == 1 and sign(a) == POSITIVE), None)


def plain_squares(task: Task) -> Theorem | None:
    """Complete one square after another, until what is left is evident."""
    if task.facts or task.goal.op != "le" or not is_comparison(task.goal) or len(task.poly) > MAX_TERMS:
        return None
    rest, summands = task.poly, []
    if (whole := _as_one_square(rest)) is not None:
        rest, summands = {}, [whole]
    while sign(rest) < NONNEGATIVE:
        if len(rest) > MAX_TERMS or len(summands) > MAX_TERMS or (pivot := _pivot(rest)) is None:
            return None
        weight, part = 1 / (4 * to_term(pivot[0])), square(pivot[1])
        rest = minus(rest, times(normal(weight), gap(part.claim)))
        summands.append((weight, (part,)))
    outside = numerator(task.goal).weight
    return combine(task.goal, [(outside * weight, parts) for weight, parts in summands])

"""Write the goal as a sum of products of facts and squares, in exact arithmetic, with no guess and no sampling.

Given x >= b, a polynomial is expanded in powers of x - b. Each coefficient is then free of x, and is treated in the
same way, until it is evident or a square can be completed. The kernel sees only the finished sum, so this costs far
less than a change of variable for each bound.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import reduce
from itertools import islice
from typing import NamedTuple

from symbolic.kernel.logic import gap
from symbolic.kernel.normal import normal
from symbolic.kernel.polynomial import (
    NONNEGATIVE,
    ONE,
    POSITIVE,
    Atom,
    Exponent,
    Poly,
    minus,
    monomial,
    raised,
    scale,
    sign,
    times,
    whole_power,
)
from symbolic.kernel.rules import Theorem, combine, square
from symbolic.kernel.terms import KernelError, Term
from symbolic.search.bounds import Bounds, Series, bounds_from, in_slack
from symbolic.search.forms import (
    Binomial,
    atoms,
    binomial,
    coefficients,
    factors,
    is_comparison,
    is_constant,
    negated,
    numerator,
    product,
    stripped,
    within,
)
from symbolic.search.inference import Fact, as_theorem, claim_of, restated
from symbolic.search.methods.quadratic import quadratics
from symbolic.search.methods.roots import by_dominance, odd_part, root_order
from symbolic.search.methods.vectors import gram_pivots
from symbolic.search.powers import axiom_at
from symbolic.search.rebuild import atom_term, to_term
from symbolic.search.task import Task

MAX_TERMS, MAX_STEPS = 40, 16


class _Product(NamedTuple):
    """The weight, whose factors are left apart until the whole sum is found, times the facts."""

    weight: tuple[Poly, ...]
    facts: tuple[Fact, ...] = ()


Sum = list[_Product]


def _multiplied(products: Sum, *weight: Poly, facts: tuple[Fact, ...] = ()) -> Sum:
    return [_Product(weight + part.weight, facts + part.facts) for part in products]


def _reciprocal(p: Poly) -> Poly:
    """Of a positive polynomial."""
    return whole_power(p, -1) if len(p) == 1 else normal(1 / to_term(p))


def _weight(part: _Product) -> Term:
    """A given fact counts in the kernel as it is written, and here as its numerator."""
    scales = [numerator(claim_of(fact)) for fact in part.facts if not isinstance(fact, Theorem)]
    pieces = [*part.weight, *[{raised(common, -1): 1 / content} for content, common, _ in scales]]
    simple = reduce(times, [p for p in pieces if len(p) == 1 and p != ONE] or [ONE])
    return reduce(Term.__mul__, [to_term(p) for p in pieces if len(p) != 1], to_term(simple))


def _added_up(claim: Term, products: Sum) -> Theorem:
    """The products with no fact are evident, and the kernel finds them left over."""
    proofs = {fact: as_theorem(fact) for fact in {fact: None for part in products for fact in part.facts}}
    return combine(
        claim, [(_weight(part), tuple(map(proofs.__getitem__, part.facts))) for part in products if part.facts]
    )


def _best_bound(p: Poly, bounds: Sequence[Bounds]) -> tuple[Bounds, Binomial] | None:
    """The other facts are no use on an atom that is gone, so one that they lack goes first."""
    present = {a for m in p for a, _ in m.factors}
    exposed = present.difference(*[within(a) for a in present if a.parts and a.op != "norm"])

    def rank(option: tuple[Bounds, Binomial]) -> tuple[int, ...]:
        b = option[1]
        return bool(b.x.sign), sum([b.x in other.atoms for other in bounds]), b.degree != 1, len(b.lead)

    return min([(bound, b) for bound in bounds for b in bound.readings if b.x in exposed], key=rank, default=None)


def _shared_zeros(p: Poly) -> list[tuple[Atom, Exponent]]:
    """The powers of nonnegative variables that divide every term."""
    first = [a for m in islice(p, 1) for a, _ in m.factors if a.sign == NONNEGATIVE and a.op == "var"]
    return [(a, e) for a in first if (e := min(coefficients(p, a)))]


def _as_one_square(p: Poly) -> Sum | None:
    """p as an evidently nonnegative weight times squared factors."""
    powers = Counter(a for a, _ in {pair for m in p for pair in m.factors})
    if max(powers.values(), default=0) < 2 or any(a.op == "dot" for a in powers):  # factoring is slow
        return None
    number, found = factors(p)
    squared = [(q, k) for q, k in found if not sign(q)]
    if number < 0 or any(k % 2 for _, k in squared):
        return None
    weight = scale(number, product((q, k) for q, k in found if sign(q)))
    return [_Product((weight,), tuple(square(to_term(q)) for q, k in squared for _ in range(k // 2)))]


def _pivots(p: Poly) -> Iterator[tuple[Poly, Term]]:
    """Each (a, root), where a is positive and 4*a*p - root**2 has lost a variable."""
    yield from (pivot for pivot in gram_pivots(p) if sign(pivot[0]) == POSITIVE)
    yield from ((a, 2 * to_term(a) * y + to_term(b)) for y, a, b, _ in quadratics(p) if sign(a) == POSITIVE)


class _Expansion:
    """Each method gives products that add up to p, or None."""

    def __init__(self) -> None:
        self.steps = MAX_STEPS

    def of(self, p: Poly, bounds: Sequence[Bounds]) -> Sum | None:
        if sign(p):
            return [_Product((p,))] if p else []
        self.steps -= 1
        if self.steps < 0 or len(p) > MAX_TERMS or sign(negated(p)):
            return None
        content, common, rest = stripped(p)
        if shared := _shared_zeros(rest):
            rest = {monomial([*m.factors, *[(a, -e) for a, e in shared]]): c for m, c in rest.items()}
            common = monomial([*common.factors, *shared])
        found = self.of(rest, ()) if sign(rest) else self.by_bounds(rest, bounds)
        return found and _multiplied(found, {common: content})

    def by_bounds(self, p: Poly, bounds: Sequence[Bounds]) -> Sum | None:
        while self.steps >= 0 and (best := _best_bound(p, bounds)) is not None:
            bound, b = best
            bounds = [other for other in bounds if other is not bound]
            if (series := in_slack(p, bound.fact, b)) is not None:
                # If p is linear in an atom that nothing else bounds, it is least at this bound, or has no least value.
                is_linear = len(series.terms) == 2 and b.x.op == "var" and not b.x.sign
                is_decisive = is_linear and not any(b.x in other.atoms for other in bounds)
                if (found := self.by_series(series, bounds)) or is_decisive:
                    return found
        return self.by_algebra(p, bounds)

    def by_series(self, series: Series, bounds: Sequence[Bounds]) -> Sum | None:
        found, n = Sum(), len(series.terms) - 1
        for k, c in sorted(enumerate(series.terms), key=lambda term: len(term[1])):
            products = [_Product((c,))] if c and k and claim_of(series.fact).op == "eq" else self.of(c, bounds)
            if products is None:
                return None
            found += _multiplied(products, *[series.y] * (n - k), facts=(series.fact,) * k)
        return _multiplied(found, whole_power(_reciprocal(series.below), n))

    def by_algebra(self, p: Poly, bounds: Sequence[Bounds]) -> Sum | None:
        present = atoms(p)
        if any(a.op in ("exp", "log", "pow", "inverse", "min", "max", "abs", "ceil") for a in present):
            return None
        if roots := [a for a in present if root_order(a, p) == 2 and a.period and not is_constant(a)]:
            return self.by_conjugate(p, roots[-1], bounds)
        if (pivot := next(_pivots(p), None)) is not None:
            four_a, part = scale(4, pivot[0]), square(pivot[1])
            rest = self.of(minus(times(four_a, p), gap(part.claim)), bounds)
            if rest is not None:
                return _multiplied([_Product((), (part,)), *rest], _reciprocal(four_a))
        elif whole := _as_one_square(p):
            return whole
        crosses = [a for a in present if a.op == "dot" and not a.sign]
        lengths_matter = any(a.op == "norm" for a in present)  # and not just their squares
        return self.by_cauchy_schwarz(p, crosses[0], bounds) if crosses and lengths_matter else None

    def by_conjugate(self, p: Poly, root: Atom, bounds: Sequence[Bounds]) -> Sum | None:
        """x + y >= 0 where x >= 0 and x**2 >= y**2. One of the two holds the root, and no square does."""
        odd = odd_part(p, root)
        x, y = (odd, minus(p, odd)) if sign(odd) else (minus(p, odd), odd)
        difference = minus(times(x, x), times(y, y))
        if (first := self.of(x, bounds)) is None or (second := self.of(difference, bounds)) is None:
            return None
        claim = 0 <= to_term(p)
        absurd = by_dominance(claim, _added_up(0 <= to_term(difference), second), [_added_up(0 <= to_term(x), first)])
        return [_Product((), (restated(claim, absurd),))]

    def by_cauchy_schwarz(self, p: Poly, cross: Atom, bounds: Sequence[Bounds]) -> Sum | None:
        if (b := binomial(p, cross)) is None or b.degree != 1:
            return None
        u, v = atom_term(cross).args
        turned, weight = (-u, b.lead) if sign(b.lead) else (u, negated(b.lead))
        if not sign(weight):
            return None
        law = axiom_at("cauchy_schwarz", turned, v)
        rest = self.of(minus(p, times(weight, gap(law.claim))), bounds)
        return None if rest is None else [_Product((weight,), (law,)), *rest]


def expansion(task: Task) -> Theorem | None:
    goal = task.goal
    if goal.op == "not" and is_comparison(equation := goal.args[0]) and equation.op == "eq":
        goal = equation.args[1] < equation.args[0]  # a divisor is usually positive
    if goal.op not in ("le", "lt") or (task.facts and (task.absorbing or task.guessed)):
        return None
    with suppress(KernelError):  # too large, or a strict goal with no strictly positive part
        bounds = [bound for fact in task.facts if is_comparison(fact) for bound in bounds_from(fact)]
        content, common, p = numerator(goal)
        if (found := _Expansion().of(p, bounds)) is not None:
            return _added_up(goal, _multiplied(found, {common: content}))
    return None

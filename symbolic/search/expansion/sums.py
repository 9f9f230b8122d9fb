"""Write a polynomial as a sum of products of facts and squares.

Given x >= b, a polynomial is expanded in powers of x - b. Each coefficient is then free of x, and is treated in the
same way, until it is evident or a square can be completed. The kernel sees only the finished sum, so this costs far
less than a change of variable for each bound.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import chain

from symbolic.kernel.logic import gap
from symbolic.kernel.polynomial import (
    POSITIVE,
    UNIT,
    Atom,
    Monomial,
    Poly,
    cleared,
    minus,
    monomial,
    raised,
    scale,
    sign,
    times,
)
from symbolic.kernel.rules import Theorem, square
from symbolic.kernel.terms import KernelError, Term, make
from symbolic.search.expansion.bounds import Given, bounds_in_turn, exposed_atoms, given_by, left_by
from symbolic.search.expansion.openings import (
    free_angle,
    free_scale,
    in_roots,
    is_bounded_in_square,
    is_forced,
    radicand_of,
    shared_zeros,
)
from symbolic.search.expansion.products import Product, Sum, added_up, is_strict, multiplied
from symbolic.search.expansion.series import Series, in_slack
from symbolic.search.forms import atoms, binomial, factors, is_constant, lone, negated, product, reciprocal, stripped
from symbolic.search.inference import claim_of
from symbolic.search.methods.quadratic import quadratics
from symbolic.search.methods.roots import odd_part, root_order
from symbolic.search.methods.vectors import gram_pivots
from symbolic.search.powers import axiom_at, sum_of_sides
from symbolic.search.rebuild import atom_term, to_term

MAX_TERMS, MAX_STEPS = 40, 16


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
    return [Product((weight,), tuple(square(to_term(q)) for q, k in squared for _ in range(k // 2)))]


def _pivots(p: Poly, unrolled: Poly) -> Iterator[tuple[Poly, Term]]:
    """Each (a, root), where a is positive and 4*a*p - root**2 has lost a variable."""
    yield from (pivot for pivot in gram_pivots(p) if sign(pivot[0]) == POSITIVE)
    yield from ((a, 2 * to_term(a) * y + to_term(b)) for y, a, b, _ in quadratics(unrolled) if sign(a) == POSITIVE)


class _Expansion:
    """Each method gives products that add up to p, or None."""

    def __init__(self) -> None:
        self.steps = MAX_STEPS

    def of(self, p: Poly, facts: Sequence[Given]) -> Sum | None:
        if sign(p):
            return [Product((p,))] if p else []
        if self.steps < 0 or len(p) > MAX_TERMS or sign(negated(p)):
            return None
        exposed = exposed_atoms(p)
        options = bounds_in_turn(p, exposed, facts)
        first = next(options, None)
        cross = free_angle(p, exposed, facts) if first is None or first[1].x.sign else None
        if cross and (found := self.by_cauchy_schwarz(p, cross, facts)):
            return found
        if first is None or not is_forced(p, *first, facts):
            if parts := free_scale(p, exposed, facts):
                return self.of_each(parts, facts)
            whole, multiplier = cleared(p)
            if multiplier is not UNIT:
                return self.of_each({raised(multiplier, -1): whole}, facts)
        tried: list[Given] = []  # a second reading of a fact seldom does better than the first
        for given, bound in chain([first] if first else [], options):
            if self.steps >= 0 and given not in tried and (series := in_slack(p, given.fact, bound)) is not None:
                self.steps -= 1
                tried.append(given)
                others = [other for other in facts if other is not given]
                # If p is monotone in an atom that nothing else bounds, it is least at this bound.
                is_decisive = len(series.terms) == 2 and bound.x.op == "var" and is_forced(p, given, bound, facts)
                if (found := self.by_series(series, [*others, *left_by(given.fact, bound)])) or is_decisive:
                    return found
        self.steps -= 1
        content, common, rest = stripped(p)
        if shared := shared_zeros(rest):
            rest = {monomial([*m.factors, *[(a, -e) for a, e in shared]]): c for m, c in rest.items()}
            common = monomial([*common.factors, *shared])
        found = self.by_algebra(rest, facts)
        return found and multiplied(found, {common: content})

    def of_each(self, parts: Mapping[Monomial, Poly], facts: Sequence[Given]) -> Sum | None:
        """For the sum of these polynomials, each times its nonnegative monomial."""
        found = Sum()
        for m, p in sorted(parts.items(), key=lambda part: len(part[1])):
            if (products := self.of(p, facts)) is None:
                return None
            found += multiplied(products, lone(m))
        return found

    def by_series(self, series: Series, facts: Sequence[Given]) -> Sum | None:
        found = Sum()
        for k, c in sorted(enumerate(series.terms), key=lambda term: len(term[1])):
            products = [Product((c,))] if c and k and claim_of(series.fact).op == "eq" else self.of(c, facts)
            if products is None:
                return None
            found += multiplied(products, *series.cofactors[k], *[series.weight] * k, facts=(series.fact,) * k)
        return found

    def by_algebra(self, p: Poly, facts: Sequence[Given]) -> Sum | None:
        present = atoms(p)
        if any(a.op in ("exp", "log", "pow", "inverse", "min", "max", "abs", "ceil") for a in present):
            return None
        roots = [a for a in present if a.period and root_order(a, p) == 2]
        roots = [a for a in roots if not is_constant(a)] or roots * all(map(is_constant, present))
        simple = {radicand: a for a in present if (radicand := radicand_of(a))}
        if compound := [a for a in roots if a not in simple.values()]:
            return self.by_conjugate(p, compound[-1], facts)
        unrolled = in_roots(p, simple) if simple else p
        if (pivot := next(_pivots(p, unrolled), None)) is not None:
            four_a, part = scale(4, pivot[0]), square(pivot[1])
            rest = self.of(minus(times(four_a, p), gap(part.claim)), facts)
            if rest is not None:
                return multiplied([Product((), (part,)), *rest], reciprocal(four_a))
        elif whole := _as_one_square(unrolled):
            return whole
        crosses = [a for a in present if a.op == "dot" and not a.sign]
        if crosses and not roots and any(a.op == "norm" for a in present):  # and not just their squares
            return self.by_cauchy_schwarz(p, crosses[0], facts)
        roots = roots or [a for a in present if is_bounded_in_square(p, a, facts)]
        return self.by_conjugate(p, roots[-1], facts) if roots else None

    def by_conjugate(self, p: Poly, root: Atom, facts: Sequence[Given]) -> Sum | None:
        """x + y >= 0 where x >= 0 and x**2 >= y**2. One of the two holds the root, and no square does."""
        odd = odd_part(p, root)
        x, y = (odd, minus(p, odd)) if sign(odd) else (minus(p, odd), odd)
        difference = minus(times(x, x), times(y, y))
        if (first := self.of(x, facts)) is None or (second := self.of(difference, facts)) is None:
            return None
        larger, smaller = to_term(x), to_term(y)
        squares = added_up(make("lt" if is_strict(second) else "le", smaller**2, larger**2), second)
        return [Product((), (sum_of_sides(added_up(0 <= larger, first), squares),))]

    def by_cauchy_schwarz(self, p: Poly, cross: Atom, facts: Sequence[Given]) -> Sum | None:
        if (b := binomial(p, cross)) is None or b.degree != 1:
            return None
        u, v = atom_term(cross).args
        turned, weight = (-u, b.lead) if sign(b.lead) else (u, negated(b.lead))
        if not sign(weight):
            return None
        law = axiom_at("cauchy_schwarz", turned, v)
        rest = self.of(minus(p, times(weight, gap(law.claim))), facts)
        return None if rest is None else [Product((weight,), (law,)), *rest]


@lru_cache(maxsize=256)  # a search comes back to the same goal with more guesses allowed
def sum_of_products(goal: Term, facts: tuple[Term, ...]) -> Theorem | None:
    with suppress(KernelError):  # too large, or a strict goal with no strictly positive part
        if (found := _Expansion().of(gap(goal), [given for fact in facts for given in given_by(fact)])) is not None:
            return added_up(goal, found)
    return None

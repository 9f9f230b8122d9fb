"""Expand a polynomial in the slack of a bound on one of its atoms."""

from itertools import accumulate
from math import comb
from typing import NamedTuple

from symbolic.kernel.polynomial import ONE, POSITIVE, Poly, scale, sign, single, times, total
from symbolic.search.expansion.bounds import Bound, bound_on, root_of_bound
from symbolic.search.forms import coefficients, common_unit, reciprocal
from symbolic.search.inference import Fact, claim_of

MAX_DEGREE, MAX_EXPANSION = 12, 400


class Series(NamedTuple):
    """The polynomial is the sum of terms[k] * (weight * gap)**k * cofactors[k], for the gap of the fact."""

    fact: Fact
    weight: Poly
    terms: list[Poly]
    cofactors: list[tuple[Poly, ...]]


def _taylor(parts: dict[int, Poly], edges: list[Poly], side: int) -> list[Poly]:
    return [
        total([(side**k * comb(j, k), times(c, edges[j - k])) for j, c in parts.items() if j >= k])
        for k in range(len(edges))
    ]


def _bernstein(parts: dict[int, Poly], edges: list[Poly]) -> list[Poly]:
    """The coefficients of (edge - y)**k * y**(n - k) in edge**n times the polynomial."""
    n, at_edge = len(edges) - 1, {j: times(c, edges[j]) for j, c in parts.items()}
    return [total([(comb(n - j, k), c) for j, c in at_edge.items() if j + k <= n]) for k in range(n + 1)]


def _secant(parts: dict[int, Poly], edges: list[Poly], b: Bound) -> list[Poly]:
    """The value at the edge, and the slope from there, which still holds the atom."""
    powers = [ONE, *[single(b.x, i * b.degree) for i in range(1, len(edges) - 1)]]
    slope = [(b.side, times(times(c, edges[j - 1 - i]), powers[i])) for j, c in parts.items() for i in range(j)]
    return [total([(1, times(c, edges[j])) for j, c in parts.items()]), total(slope)]


def in_slack(p: Poly, fact: Fact, b: Bound) -> Series | None:
    """A secant if p is monotone, Bernstein's form if the atom lies between 0 and its bound, and else Taylor's."""
    by_exponent = coefficients(p, b.x)
    least = min(by_exponent) if b.x.sign and (b.edge or b.x.sign == POSITIVE) else 0
    unit = common_unit(b.degree, *[e - least for e in by_exponent])
    if not 0 < (n := int((max(by_exponent) - least) // unit)) <= MAX_DEGREE:
        return None
    if unit != b.degree:
        if b.x.sign != POSITIVE or sign(b.edge) != POSITIVE or claim_of(fact).op == "eq":
            return None
        fact = root_of_bound(fact, b, unit)
        rooted = bound_on(b.x, fact.claim)
        return in_slack(p, fact, rooted) if rooted and rooted.degree == unit else None
    if comb(n + len(b.edge), n) > MAX_EXPANSION:
        return None
    parts = {int((e - least) // unit): c for e, c in by_exponent.items()}
    edges = list(accumulate([b.edge] * n, times, initial=ONE))
    shared = (single(b.x, least),) if least else ()
    if b.x.sign and sign(b.edge) and all(sign(scale(b.side, c)) for j, c in parts.items() if j):
        return Series(fact, b.weight, _secant(parts, edges, b), [shared] * 2)
    if b.x.sign and sign(b.edge) == POSITIVE and b.side < 0:
        y, below = single(b.x, unit), [reciprocal(b.edge)] * n
        return Series(fact, b.weight, _bernstein(parts, edges), [(*shared, *below, *[y] * k) for k in range(n, -1, -1)])
    return Series(fact, b.weight, _taylor(parts, edges, b.side), [shared] * (n + 1))

"""Decide a polynomial in one positive quantity, by its Bernstein coefficients on subintervals.

Factoring has removed repeated roots, so a true goal is strictly positive and subdivision ends.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from math import gcd, lcm

from flint import fmpq, fmpq_poly

from symbolic.kernel.polynomial import POSITIVE, Monomial, Poly, monomial, raised, rational
from symbolic.kernel.rules import Summand, Theorem, assume, combine, discharge, tautology
from symbolic.kernel.terms import num
from symbolic.search.forms import atoms
from symbolic.search.inference import evident
from symbolic.search.methods.subdivision import cover
from symbolic.search.rebuild import fraction, monomial_term
from symbolic.search.task import Plan, Stuck, Task

MAX_DEGREE, MAX_TESTS = 60, 2000


def _along_a_line(p: Poly) -> tuple[Monomial, Monomial, fmpq_poly] | None:
    """(m, y, u) with p = m * u(y), if the exponents of p lie on a line."""
    names = atoms(p)
    if (
        not names
        or not all(a.sign and a.op == "var" for a in names)
        or (len(names) > 1 and any(a.sign != POSITIVE for a in names))
    ):
        return None
    degree = {m: Fraction(dict(m.factors).get(names[0], 0)) for m in p}
    first, last = min(p, key=degree.__getitem__), max(p, key=degree.__getitem__)
    shifts = [d - degree[first] for d in degree.values()]
    unit = Fraction(gcd(*[d.numerator for d in shifts]), lcm(*[d.denominator for d in shifts]))
    if not unit or (n := int(max(shifts) / unit)) > MAX_DEGREE or (names[0].sign != POSITIVE and degree[first]):
        return None
    y = raised(monomial(last.factors + raised(first, -1).factors), Fraction(1, n))
    row = [p.get(monomial(first.factors + raised(y, k).factors), fmpq(0)) for k in range(n + 1)]
    return (first, y, fmpq_poly(row)) if sum(map(bool, row)) == len(p) else None


def _bernstein(u: fmpq_poly, a: Fraction, b: Fraction) -> list[fmpq] | None:
    """The c with u(y) = sum of c[k] * (y - a)**k * (b - y)**(n - k), if none is negative."""
    if u(rational(a)) <= 0 or u(rational(b)) <= 0:
        raise Stuck
    n, width = u.degree(), rational(b - a)
    mirrored = fmpq_poly(u(fmpq_poly([rational(a), width])).coeffs()[::-1])
    row = [c / width**n for c in mirrored(fmpq_poly([1, 1])).coeffs()[::-1]]
    return row if min(row) >= 0 else None


def _certify(task: Task, m: Monomial, y: Monomial, u: fmpq_poly) -> Theorem:
    if u.leading_coefficient() < 0:
        raise Stuck
    end = Fraction(1)
    while min(tail := u(fmpq_poly([rational(end), 1])).coeffs()) < 0:
        end *= 2
    weight, x = monomial_term(m), monomial_term(y)
    cases = [evident(0 <= x)]
    for a, b, row in cover(Fraction(0), end, partial(_bernstein, u), MAX_TESTS):
        task.search.check_deadline()
        above, below = assume(num(a) <= x), assume(x < b)
        summands: list[Summand] = [
            (fraction(c) * weight, (above,) * k + (below,) * (len(row) - 1 - k)) for k, c in enumerate(row) if c
        ]
        cases.append(discharge(above.claim, discharge(below.claim, combine(task.goal, summands))))
    beyond = assume(num(end) <= x)
    summands = [(fraction(c) * weight, (beyond,) * k) for k, c in enumerate(tail) if c and k]
    return tautology(task.goal, *cases, discharge(beyond.claim, combine(task.goal, summands)))


def one_variable(task: Task) -> Iterator[Plan]:
    if not task.facts and (found := _along_a_line(task.poly)):
        yield partial(_certify, task, *found)

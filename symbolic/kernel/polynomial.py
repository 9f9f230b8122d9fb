"""Sums of monomials in atoms, with exact coefficients. A polynomial that is kept for reuse is `Shared`."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache, reduce
from operator import attrgetter
from typing import NoReturn, TypeAlias

from flint import fmpq, fmpz

from symbolic.kernel.terms import KernelError, Sort, Term

UNSIGNED, NONNEGATIVE, POSITIVE = 0, 1, 2
MAX_BITS, MAX_PRODUCT = 100_000, 250_000


class TooLarge(KernelError):
    """A number or an expansion is past what the kernel will compute."""


@dataclass(frozen=True, eq=False, slots=True)
class Atom:
    """`op` applied to `parts`. Only a POSITIVE atom ever has a negative or fractional exponent."""

    serial: int
    op: str
    parts: tuple[Poly, ...]
    sort: Sort = Sort.REAL
    sign: int = UNSIGNED
    integer: bool = False
    period: int = 0  # if not 0, atom**period is the polynomial parts[-1]
    term: Term | None = None  # for an opaque atom, one way to write it


@dataclass(frozen=True, eq=False, slots=True)
class Monomial:
    serial: int
    factors: tuple[tuple[Atom, Exponent], ...]
    sign: int
    overflows: tuple[Atom, int] | None  # an atom whose exponent holds whole periods, and how many


Exponent: TypeAlias = int | Fraction
Poly: TypeAlias = dict[Monomial, fmpq]
_atoms: dict[tuple[object, ...], Atom] = {}
_monomials: dict[tuple[object, ...], Monomial] = {}
_UNITY, _NOUGHT, _BY_AGE, _OVERFLOWS = fmpq(1), fmpz(0), attrgetter("serial"), attrgetter("overflows")


class Shared(Poly):
    """A polynomial that search code may see too. Changing it in place would change what the kernel believes."""

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise KernelError("this polynomial is shared: change a copy, dict(p)")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse


def frozen(p: Poly) -> frozenset[tuple[Monomial, fmpz, fmpz]]:
    return frozenset([(m, c.p, c.q) for m, c in p.items()])


def atom(op: str, parts: tuple[Poly, ...], sort: Sort = Sort.REAL, sign: int = UNSIGNED, *, integer: bool = False,
         period: int = 0, term: Term | None = None, tag: object = None) -> Atom:  # fmt: skip
    key = (op, sort, sign, integer, period, tag, *map(frozen, parts))
    if key not in _atoms:
        _atoms.setdefault(key, Atom(len(_atoms), op, tuple(map(Shared, parts)), sort, sign, integer, period, term))
    return _atoms[key]


def monomial(factors: Iterable[tuple[Atom, Exponent]]) -> Monomial:
    merged: dict[Atom, Exponent] = {}
    for base, exponent in factors:
        merged[base] = merged[base] + exponent if base in merged else exponent
    key: list[object] = []
    pairs, known, overflows = [], POSITIVE, None
    for a in sorted(merged, key=_BY_AGE):
        top, bottom = merged[a].numerator, merged[a].denominator  # a Fraction is slow to hash, and a float has neither
        if top:
            key += a, top, bottom
            pairs.append((a, top if bottom == 1 else merged[a]))
            if a.sign < known:
                known = a.sign or (NONNEGATIVE if merged[a] % 2 == 0 else UNSIGNED)
            if a.period and (periods := top // (bottom * a.period)) and (periods > 0 or a.op == "integer"):
                overflows = overflows or (a, periods)
    found = _monomials.get(whole := tuple(key))
    return found or _monomials.setdefault(whole, Monomial(len(_monomials), tuple(pairs), known, overflows))


UNIT = monomial([])
ONE: Poly = Shared({UNIT: _UNITY})


def rational(value: Exponent) -> fmpq:
    return fmpq(value.numerator, value.denominator)


def constant(value: fmpq) -> Poly:
    return {UNIT: value} if value else {}


def as_fraction(p: Poly) -> Fraction | None:
    """The value of a rational constant; None for anything else."""
    return None if len(p) != (UNIT in p) else Fraction(int(p[UNIT].p), int(p[UNIT].q)) if p else Fraction(0)


def single(base: Atom, exponent: Exponent = 1) -> Poly:
    return expand(monomial([(base, exponent)]))


def sign(p: Poly) -> int:
    """What the signs of the atoms and coefficients alone show."""
    best = NONNEGATIVE
    for m, c in p.items():
        if m.sign == UNSIGNED or c.p < _NOUGHT:
            return UNSIGNED
        best = m.sign if m.sign > best else best
    return best


def is_integer(p: Poly) -> bool:
    return all(c.q == 1 and all(a.integer and type(e) is int and e > 0 for a, e in m.factors) for m, c in p.items())


def total(scaled: Iterable[tuple[fmpq | int, Poly]]) -> Poly:
    result: Poly = {}
    for weight, p in scaled:
        for m, c in p.items():
            result[m] = result[m] + c * weight if m in result else c * weight
    return result if all(result.values()) else {m: c for m, c in result.items() if c}


def scale(weight: fmpq | int, p: Poly) -> Poly:
    return {m: c * weight for m, c in p.items()} if weight else {}


def minus(p: Poly, q: Poly) -> Poly:
    return total([(1, p), (-1, q)])


def times(p: Poly, q: Poly) -> Poly:
    if len(p) * len(q) > MAX_PRODUCT:
        raise TooLarge("a product has too many terms to expand")
    if p is ONE or q is ONE:
        return dict(q if p is ONE else p)
    result: Poly = {}
    for m, a in p.items():
        for n, b in q.items():
            k = n if m is UNIT else m if n is UNIT else _product(m, n)
            result[k] = result[k] + a * b if k in result else a * b
    is_finished = all(result.values()) and not any(map(_OVERFLOWS, result))
    return result if is_finished else total([(c, expand(k)) for k, c in result.items()])


@cache
def _product(m: Monomial, n: Monomial) -> Monomial:
    return monomial(m.factors + n.factors)


@cache
def expand(m: Monomial) -> Poly:
    """Multiply out whole periods, as in norm(v)**3 = dot(v, v) * norm(v) and 2**(-1/2) = 2**(1/2) / 2."""
    if m.overflows is None:
        return Shared({m: _UNITY})
    base, periods = m.overflows
    rest = monomial([*m.factors, (base, -periods * base.period)])
    return Shared(times(expand(rest), whole_power(base.parts[-1], periods)))


@lru_cache(maxsize=None, typed=True)  # or a float exponent could answer for a whole one
def raised(m: Monomial, exponent: Exponent) -> Monomial:
    return monomial([(a, e * exponent) for a, e in m.factors])


def whole_power(p: Poly, n: int) -> Poly:
    """p**n, where n is negative only for a monomial of positive atoms."""
    if abs(n) * (max(map(fmpq.height_bits, p.values()), default=1) - 1) > MAX_BITS or (len(p) > 1 and n > 200):
        raise TooLarge("a power is too large to expand")
    if len(p) == 1:
        ((m, c),) = p.items()
        return scale(c ** (n % 2 if abs(c) == 1 else n), expand(raised(m, n)))
    if n in (0, 1) or not p:
        return p if n else ONE
    return times(whole_power(p, n - 1), p)


@cache
def _common_factor(monomials: frozenset[Monomial]) -> Monomial:
    powers = [dict(m.factors) for m in monomials]
    positives = {a for m in monomials for a, _ in m.factors if a.sign == POSITIVE}
    return monomial([(a, min([factors.get(a, 0) for factors in powers])) for a in positives])


def primitive(p: Poly, signed: bool = False) -> tuple[fmpq, Monomial, Poly]:
    """(c, m, rest) with p = c*m*rest and m positive. c is positive, unless `signed` lets it fix the sign of rest."""
    if not p:
        return fmpq(1), UNIT, p
    rest = p if (common := _common_factor(frozenset(p))) is UNIT else times(p, {raised(common, -1): _UNITY})
    content = reduce(fmpq.gcd, rest.values(), fmpq(0)) or _UNITY
    if signed and rest and rest[min(rest, key=lambda m: m.serial)] < 0:
        content = -content
    return content, common, rest if content == 1 else scale(1 / content, rest)


def cleared(p: Poly) -> tuple[Poly, Monomial]:
    """(m*p, m) for a positive monomial m that leaves no sum in a denominator."""
    multiplier = UNIT
    # A sum's parts are older than the sum, so taking the newest first ends.
    while below := [(a.serial, -e, a) for m in p for a, e in m.factors if a.op == "sum" and e.numerator < 0]:
        _, depth, base = max(below, key=lambda entry: entry[:2])
        factor = monomial([(base, -(-depth // 1))])
        p, multiplier = times(p, {factor: _UNITY}), monomial(multiplier.factors + factor.factors)
    return p, multiplier

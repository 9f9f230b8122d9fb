"""Facts as bounds on single atoms, and the expansion of a polynomial in the slack of such a bound."""

from collections.abc import Sequence
from functools import cache, partial
from math import comb
from typing import NamedTuple

from symbolic.kernel.polynomial import ONE, POSITIVE, Atom, Poly, minus, scale, sign, single, times, total
from symbolic.kernel.rules import Theorem, assume, combine
from symbolic.kernel.terms import Term, num
from symbolic.search.forms import (
    Binomial,
    atoms,
    binomial,
    coefficients,
    common_unit,
    negated,
    numerator,
    strict_sign,
)
from symbolic.search.inference import Fact, Later, above_zero, claim_of, multiple
from symbolic.search.powers import root_of_bound
from symbolic.search.rebuild import to_term

MAX_DEGREE, MAX_EXPANSION = 12, 400


class Bounds(NamedTuple):
    """A fact, each way to read it as a bound on one atom, and all the atoms of its terms."""

    fact: Fact
    readings: list[Binomial]
    atoms: list[Atom]


def _read(fact: Fact) -> Bounds:
    """An atom of unknown sign is the one to be rid of, if there is any."""
    _, common, p = numerator(claim_of(fact))
    present = atoms(p)
    if any(a.op == "sum" for a, _ in common.factors):  # clearing it here is less work than in the whole sum
        claim = above_zero(to_term(p), claim_of(fact))
        fact = Later(claim, partial(multiple, claim, 1, fact))
    for signed in (False, True):
        candidates = [binomial(p, x) for x in present if bool(x.sign) == signed and x.op in ("var", "dot", "norm")]
        if readings := [b for b in candidates if b and strict_sign(b.lead)]:
            break
    return Bounds(fact, readings, present)


def _squared(fact: Term, b: Binomial) -> Later:
    """From a*norm(v) <= r, the same of their squares, in which the norm has become an inner product."""
    length, weight = times(negated(b.lead), single(b.x)), numerator(fact).inverse_weight
    claim = 0 <= to_term(minus(times(b.rest, b.rest), times(length, length)))

    def proof() -> Theorem:
        given = assume(fact)
        return combine(claim, [(weight * weight, (given, given)), (num(2) * to_term(length) * weight, (given,))])

    return Later(claim, proof)


@cache
def bounds_from(fact: Term) -> list[Bounds]:
    found = [_read(fact)]
    for x in [x for x in found[0].atoms if x.op == "norm" and fact.op != "eq"]:
        if (b := binomial(numerator(fact).poly, x)) and b.degree == 1 and strict_sign(b.lead) < 0 and b.rest:
            return [*found, _read(_squared(fact, b))]
    return found


def _in_powers(parts: dict[int, Poly], y: Sequence[Poly], one: Sequence[Poly]) -> list[Poly]:
    """The coefficients in s of the sum of parts[j] * y**j * one**(n - j), for y and `one` linear in s."""

    def times_line(p: list[Poly], line: Sequence[Poly]) -> list[Poly]:
        low, high = [*[times(c, line[0]) for c in p], {}], [{}, *[times(c, line[1]) for c in p]]
        return [total([(1, a), (1, b)]) if a and b else a or b for a, b in zip(low, high, strict=True)]

    result, ones = [parts[max(parts)]], [ONE]
    for j in reversed(range(max(parts))):
        result, ones = times_line(result, y), times_line(ones, one)
        if j in parts:
            result = [total([(1, c), (1, times(parts[j], d))]) for c, d in zip(result, ones, strict=True)]
    return result


class Series(NamedTuple):
    """below**n * p is the sum of terms[k] * s**k * y**(n - k), where s is the fact's numerator."""

    fact: Fact
    terms: list[Poly]
    y: Poly
    below: Poly


def in_slack(p: Poly, fact: Fact, b: Binomial) -> Series | None:
    """Taylor's form at the bound, or Bernstein's for an atom that lies between 0 and its bound."""
    parts, side = coefficients(p, b.x), strict_sign(b.lead)
    unit = common_unit(b.degree, *parts)
    if max(parts) > MAX_DEGREE * unit:
        return None
    if unit != b.degree:
        if b.x.sign != POSITIVE or strict_sign(b.rest) != -side or claim_of(fact).op == "eq":
            return None
        fact = root_of_bound(fact, b, unit)
        rooted = binomial(numerator(fact.claim).poly, b.x)
        return in_slack(p, fact, rooted) if rooted and rooted.degree == unit else None
    if comb(max(parts) // unit + len(b.rest) + len(b.lead), max(parts) // unit) > MAX_EXPANSION:
        return None
    by_power, lead = {int(e // unit): c for e, c in parts.items()}, scale(side, b.lead)
    if side < 0 and b.x.sign and sign(b.rest) == POSITIVE:
        return Series(fact, _in_powers(by_power, (b.rest, {}), (lead, ONE)), single(b.x, unit), b.rest)
    return Series(fact, _in_powers(by_power, (scale(-side, b.rest), scale(side, ONE)), (lead, {})), ONE, lead)

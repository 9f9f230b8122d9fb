"""Facts as bounds on single atoms, and the order in which to use them."""

from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from symbolic.kernel.logic import gap
from symbolic.kernel.normal import normal
from symbolic.kernel.polynomial import NONNEGATIVE, ONE, POSITIVE, Atom, Exponent, Poly, scale, sign, times
from symbolic.kernel.rules import Theorem, assume, combine
from symbolic.kernel.terms import Term, make
from symbolic.search.forms import (
    Binomial,
    binomial,
    is_comparison,
    numerator,
    reciprocal,
    spelling,
    strict_sign,
    within,
    without,
)
from symbolic.search.inference import Fact, Later, as_theorem, claim_of
from symbolic.search.powers import root_of_comparison, squares_of_sides
from symbolic.search.rebuild import atom_term, to_term

_EVIDENT = {"lt": POSITIVE, "le": NONNEGATIVE}
_BOUNDABLE = ("var", "dot", "norm", "abs", "min", "max", "ceil")


class Bound(NamedTuple):
    """side * (x**degree - edge) is the fact's gap times a positive weight."""

    x: Atom
    degree: Exponent
    side: int
    edge: Poly
    weight: Poly


class Given(NamedTuple):
    """A fact, the atoms that it may bound, all its atoms, and those that are written alone on one side."""

    fact: Fact
    subjects: list[Atom]
    atoms: frozenset[Atom]
    alone: frozenset[Atom]


def _buried(present: Collection[Atom]) -> set[Atom]:
    """The atoms inside these. A norm is bounded as a whole, and the inner products in it may be bounded apart."""
    return {b for a in present if a.parts and a.op != "norm" for b in within(a)}


def _given(fact: Fact) -> Given:
    """An atom that stands alone or is of unknown sign is the one to be rid of, if there is any."""
    claim = claim_of(fact)
    present = frozenset([a for m in gap(claim) for a, _ in m.factors])
    subjects = [a for a in present if a.op in _BOUNDABLE]
    alone = frozenset([a for a in subjects if a.term in claim.args])
    if unsigned := [a for a in subjects if not a.sign]:
        subjects = [*alone.union(unsigned)]
    return Given(fact, subjects, present | _buried(present), alone)


@cache
def given_by(fact: Term) -> list[Given]:
    """A bound on a norm is one on its square too, which is an inner product."""
    if not is_comparison(fact) or (fact.op != "eq" and sign(gap(fact)) >= _EVIDENT[fact.op]):
        return []
    found, (low, high) = [_given(fact)], fact.args
    if any(a.op in ("norm", "abs") for a in found[0].subjects) and sign(normal(low)) and len(gap(fact)) == 2:
        squared = Later(make(fact.op, low**2, high**2), lambda: squares_of_sides(assume(fact)))
        found.append(_given(squared))
    return found


def as_bound(b: Binomial, scaled_by: Poly) -> Bound:
    """For a binomial that is a fact's gap times `scaled_by`, and whose lead is evidently not 0."""
    side = strict_sign(b.lead)
    inverse = reciprocal(scale(side, b.lead))
    return Bound(b.x, b.degree, side, scale(-side, times(b.rest, inverse)), times(scaled_by, inverse))


@cache
def bound_on(x: Atom, fact: Term) -> Bound | None:
    """The fact is read as it is written if it can be. Clearing its fractions would lengthen every later product."""
    b, weight = binomial(gap(fact), x), ONE
    if (b is None or b.degree < 0) and x.sign:
        b, weight = binomial(numerator(fact).poly, x), normal(numerator(fact).inverse_weight)
    return as_bound(b, weight) if b and strict_sign(b.lead) else None


def root_of_bound(fact: Fact, b: Bound, power: Exponent) -> Later:
    """From a positive bound on a power of a positive atom, the bound on this other power of it."""
    x, stated, k = atom_term(b.x), claim_of(fact), Fraction(b.degree) / power
    subject, edge = stated.args[:: -b.side]
    if subject is not x or normal(edge) != b.edge:
        stated = make(stated.op, *(x if b.degree == 1 else x**b.degree, to_term(b.edge))[:: -b.side])

    def proof() -> Theorem:
        given = as_theorem(fact)
        powers = given if given.claim is stated else combine(stated, [(to_term(b.weight), (given,))])
        return root_of_comparison(powers, k)

    return Later(make(stated.op, *[side ** (1 / k) for side in stated.args]), proof)


def left_by(fact: Fact, b: Bound) -> list[Given]:
    """What the sign of an atom still says once the atom is gone: an edge that lies above it is nonnegative."""
    stated = claim_of(fact)
    if not b.x.sign or (b.side > 0 and stated.op != "eq") or sign(b.edge):
        return []
    claim = make("lt" if b.x.sign == POSITIVE or stated.op == "lt" else "le", 0, to_term(b.edge))
    return [_given(Later(claim, lambda: combine(claim, [(to_term(scale(-b.side, b.weight)), (as_theorem(fact),))])))]


def exposed_atoms(p: Poly) -> set[Atom]:
    """The factors of terms that stand inside no other factor."""
    present = {a for m in p for a, _ in m.factors}
    return present - _buried(present)


def bounds_in_turn(p: Poly, exposed: Collection[Atom], facts: Sequence[Given]) -> Iterator[tuple[Given, Bound]]:
    """The other facts are no use on an atom that is gone, so one that they lack goes first."""
    options = []
    for i, given in enumerate(facts):
        for x in given.subjects:
            if x in exposed:
                others = [x in other.alone for other in facts if x in other.atoms and other is not given]
                rank = others.count(False), len(others), bool(x.sign), x not in given.alone
                options.append((rank, i, spelling(x), x))
    for _, i, _, x in sorted(options):
        bound = bound_on(x, claim := claim_of(facts[i].fact))
        if bound is not None and (claim.op == "eq" or trend(p, x) != -bound.side):
            yield facts[i], bound


def trend(p: Poly, x: Atom) -> int:
    """1 or -1 if p evidently rises or falls with the atom, and otherwise 0."""
    slopes = set()
    for m, c in p.items():
        exponent, rest = without(m, x)
        if exponent:
            slopes.add((1 if (c.p > 0) == (exponent > 0) else -1) if rest.sign and (x.sign or exponent == 1) else 0)
    return slopes.pop() if len(slopes) == 1 else 0

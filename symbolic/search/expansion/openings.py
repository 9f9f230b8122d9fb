"""What a polynomial offers to the search for a sum of products, given the facts that are left."""

from collections.abc import Mapping, Sequence
from itertools import islice

from symbolic.kernel.polynomial import NONNEGATIVE, Atom, Exponent, Monomial, Poly, monomial
from symbolic.search.expansion.bounds import Bound, Given, bound_on, trend
from symbolic.search.forms import coefficients, spelling, within, without
from symbolic.search.inference import claim_of
from symbolic.search.methods.roots import odd_part


def shared_zeros(p: Poly) -> list[tuple[Atom, Exponent]]:
    """The powers of nonnegative variables that divide every term."""
    first = [a for m in islice(p, 1) for a, _ in m.factors if a.sign == NONNEGATIVE and a.op == "var"]
    return [(a, e) for a in first if (e := min(coefficients(p, a)))]


def radicand_of(root: Atom) -> Atom | None:
    """The atom that is the square of this one, as dot(v, v) is of norm(v)."""
    if root.period != 2 or len(root.parts[-1]) != 1:
        return None
    ((m, c),) = root.parts[-1].items()
    return m.factors[0][0] if c == 1 and [e for _, e in m.factors] == [1] else None


def in_roots(p: Poly, roots: Mapping[Atom, Atom]) -> Poly:
    """With each of these radicands as the square of its root, which the normal form would undo."""
    return {monomial([(roots[a], 2 * e) if a in roots else (a, e) for a, e in m.factors]): c for m, c in p.items()}


def is_forced(p: Poly, given: Given, bound: Bound, facts: Sequence[Given]) -> bool:
    """Whether p needs this bound whatever its denominators are, and no other fact waits for the atom."""
    has_rival = any(bound.x in other.atoms for other in facts if other is not given)
    return not has_rival and (not bound.x.sign or trend(p, bound.x) < 0)


def is_bounded_in_square(p: Poly, x: Atom, facts: Sequence[Given]) -> bool:
    """Whether p holds x to an odd power, and a fact speaks of its square."""
    square = radicand_of(x) or x
    bounds = [bound_on(square, claim_of(given.fact)) for given in facts if square in given.atoms]
    return bool(x.sign and any(b and (b.degree == 2 or square is not x) for b in bounds) and odd_part(p, x))


def free_angle(p: Poly, exposed: set[Atom], facts: Sequence[Given]) -> Atom | None:
    """The one inner product of two vectors in p, if the facts bound lengths alone. Its worst case is then known."""
    crosses = [a for a in exposed if a.op == "dot" and not a.sign]
    if len(crosses) != 1 or not trend(p, crosses[0]):
        return None
    known, vectors = {a for given in facts for a in given.atoms}, within(crosses[0])
    is_bounded = any(a.op == "norm" and radicand_of(a) and within(a) & vectors for a in known)
    return crosses[0] if is_bounded and crosses[0] not in known else None


def free_scale(p: Poly, exposed: set[Atom], facts: Sequence[Given]) -> dict[Monomial, Poly] | None:
    """p as a*x**i + b*x**j, for a nonnegative x that no fact mentions. Then a and b must both be nonnegative."""
    for x in sorted([a for a in exposed.difference(*[given.atoms for given in facts]) if a.op == "var"], key=spelling):
        if x.sign and len({without(m, x)[0] for m in p}) == 2:
            return {monomial([(x, e)]): c for e, c in coefficients(p, x).items()}
    return None

"""Sums of products of facts, as the search collects them and as the kernel checks them."""

from functools import reduce
from typing import NamedTuple

from symbolic.kernel.polynomial import ONE, POSITIVE, Poly, sign, times
from symbolic.kernel.rules import Theorem, combine
from symbolic.kernel.terms import Term
from symbolic.search.inference import Fact, as_theorem, claim_of
from symbolic.search.rebuild import to_term


class Product(NamedTuple):
    """The weight, whose factors are left apart until the whole sum is found, times the facts."""

    weight: tuple[Poly, ...]
    facts: tuple[Fact, ...] = ()


Sum = list[Product]


def multiplied(products: Sum, *weight: Poly, facts: tuple[Fact, ...] = ()) -> Sum:
    return [Product(weight + part.weight, facts + part.facts) for part in products]


def _weight(part: Product) -> Term:
    simple = reduce(times, [p for p in part.weight if len(p) == 1], ONE)
    return reduce(Term.__mul__, [to_term(p) for p in part.weight if len(p) != 1], to_term(simple))


def is_strict(products: Sum) -> bool:
    return any(
        all(claim_of(fact).op == "lt" for fact in facts) and all(sign(p) == POSITIVE for p in weight)
        for weight, facts in products
    )


def added_up(claim: Term, products: Sum) -> Theorem:
    """The products with no fact are evident, and the kernel finds them left over."""
    proofs = {fact: as_theorem(fact) for fact in {fact: None for part in products for fact in part.facts}}
    return combine(
        claim, [(_weight(part), tuple(map(proofs.__getitem__, part.facts))) for part in products if part.facts]
    )

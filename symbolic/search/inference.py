"""Small derived rules that the search uses to put its findings together."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from symbolic.kernel import rules
from symbolic.kernel.rules import Theorem, assume, combine, discharge, instantiate, tautology
from symbolic.kernel.terms import Like, Sort, Term, eq, fresh, make, num, substitute, unfold, var
from symbolic.search.forms import numerator


class Later(NamedTuple):
    """A fact whose proof is built only if the fact gets used."""

    claim: Term
    proof: Callable[[], Theorem]


Fact = Term | Theorem | Later  # a bare formula stands for its assumption


def claim_of(fact: Fact) -> Term:
    return fact if isinstance(fact, Term) else fact.claim


def as_theorem(fact: Fact) -> Theorem:
    if isinstance(fact, Later):
        return restated(fact.claim, fact.proof())
    return assume(fact) if isinstance(fact, Term) else fact


def restated(claim: Term, theorem: Theorem) -> Theorem:
    return theorem if theorem.claim is claim else tautology(claim, theorem)


def detach(implication: Theorem, premise: Theorem) -> Theorem:
    """Modus ponens, for a premise that logic alone turns into the one needed."""
    return rules.modus_ponens(implication, restated(implication.claim.args[0], premise))


def cut(theorem: Theorem, proof: Theorem) -> Theorem:
    """Remove the hypothesis that `proof` proves."""
    if proof.claim not in theorem.hypotheses or proof.rule == "assume":
        return theorem
    return detach(discharge(proof.claim, theorem), proof)


def instance(lemma: Theorem, values: dict[Term, Term], *signs: Theorem) -> Theorem:
    """A lemma at these values. `signs` prove 0 < value, for each positive variable where that is not evident."""
    theorem = instantiate(lemma, values)
    for proof in signs:
        theorem = cut(theorem, proof)
    return theorem


def opposite(comparison: Term) -> Term:
    """The negation of an inequality, as an inequality."""
    return make("lt" if comparison.op == "le" else "le", *reversed(comparison.args))


def above_zero(term: Term, like: Term) -> Term:
    """0 < term, 0 <= term or 0 == term, whichever `like` is."""
    return make(like.op, 0, term)


def evident(comparison: Term) -> Theorem:
    return combine(comparison, [])


def totality(a: Term, b: Term) -> Theorem:
    """If not a <= b, then b <= a. Logic alone does not know it."""
    return discharge(b < a, combine(b <= a, [(num(1), (assume(b < a),))]))


def multiple(claim: Term, weight: Like, fact: Fact) -> Theorem:
    """A comparison that is `weight` times the numerator of another."""
    return combine(claim, [(num(weight) * numerator(claim_of(fact)).inverse_weight, (as_theorem(fact),))])


def replaced(fact: Theorem, equation: Theorem, context: Term, hole: Term) -> Theorem:
    """From the context with the equation's left side in the hole, the context with its right side there."""
    return detach(rules.rewrite(equation, hole, context), fact)


def rewritten(fact: Theorem, equation: Theorem) -> Theorem:
    """The fact with the equation's right side wherever its left side is written."""
    old = equation.claim.args[0]
    hole = hole_for(old, fact.claim)
    return replaced(fact, equation, with_hole(fact.claim, old, hole), hole)


def hole_for(term: Term, formula: Term) -> Term:
    return term if term.op == "var" else fresh(var("hole", term.sort), formula, term)


def with_hole(formula: Term, term: Term, hole: Term) -> Term:
    return formula if hole is term else substitute(formula, {term: hole})


def reversed_equation(equation: Theorem) -> Theorem:
    left, right = unfold(equation.claim).args
    return tautology(eq(right, left), equation)


def divided(goal: Term, positive: Theorem, scaled: Theorem) -> Theorem:
    """An inequality, from its multiple by the slack of a strict one."""
    otherwise = opposite(goal)
    absurd = combine(num(0) < 0, [(num(1), (assume(otherwise), positive)), (num(1), (scaled,))])
    return tautology(goal, discharge(otherwise, absurd))


def stand_ins(count: int, avoid: Sequence[Term] = ()) -> list[Term]:
    """Positive variables, for a lemma that the normal form sees only when a term is positive on its face."""
    return [fresh(var(f"p{i + 1}", Sort.POS), *avoid) for i in range(count)]

"""Theorems, and the rules of logic and exact arithmetic that make them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NoReturn, cast

from symbolic.kernel.logic import gap, junction, negation, satisfying, shape
from symbolic.kernel.normal import normal
from symbolic.kernel.polynomial import NONNEGATIVE, POSITIVE, cleared, is_integer, minus, sign, times
from symbolic.kernel.terms import PROP, KernelError, Like, Sort, Term, dot, forall, implies, num, substitute, unfold


class _Draft:
    """A theorem before it is sealed. No rule takes one."""

    __slots__ = ("claim", "hypotheses", "axioms", "rule", "premises", "summands", "values")


class Theorem(_Draft):
    """`claim` holds wherever all the `hypotheses` do. The fields from `rule` on record how it was made."""

    __slots__ = ()
    claim: Term
    hypotheses: frozenset[Term]
    axioms: frozenset[str]
    rule: str
    premises: tuple[Theorem, ...]
    summands: tuple[Summand, ...]
    values: tuple[tuple[Term, Term], ...]  # each variable, with what was put for it

    def __init__(self, *_: object) -> None:
        raise KernelError("only the kernel's rules make a theorem")

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise KernelError("a theorem cannot be changed")

    def __repr__(self) -> str:
        return f"{', '.join(sorted(map(repr, self.hypotheses)))} |- {self.claim!r}"


Summand = tuple[Term, tuple[Theorem, ...]]
_NONE: frozenset[Any] = frozenset()


def _conclude(rule: str, claim: Term, premises: Sequence[Theorem] = (), *, hypotheses: Iterable[Term] | None = None,
              axiom: str = "", summands: Sequence[Summand] = (),
              values: Iterable[tuple[Term, Term]] = ()) -> Theorem:  # fmt: skip
    if type(claim) is not Term or claim.sort is not PROP or not {Theorem}.issuperset(map(type, premises)):
        raise KernelError(f"{rule} takes theorems and concludes a formula")
    inherited, axioms = _NONE, frozenset([axiom]) if axiom else _NONE
    for premise in premises:
        inherited, axioms = inherited | premise.hypotheses, axioms | premise.axioms
    new: Any = _Draft()
    new.claim, new.hypotheses, new.axioms = claim, inherited if hypotheses is None else frozenset(hypotheses), axioms
    new.rule, new.premises, new.summands, new.values = rule, tuple(premises), tuple(summands), tuple(values)
    new.__class__ = Theorem
    return cast(Theorem, new)


def assume(formula: Term) -> Theorem:
    return _conclude("assume", formula, hypotheses=[formula])


def discharge(formula: Term, theorem: Theorem) -> Theorem:
    """Turn a hypothesis into the premise of an implication: the one written so, or else those of the same shape."""
    gone = [formula] if formula in theorem.hypotheses else [h for h in theorem.hypotheses if shape(h) == shape(formula)]
    return _conclude("discharge", implies(formula, theorem.claim), [theorem], hypotheses=theorem.hypotheses - {*gone})


def modus_ponens(implication: Theorem, premise: Theorem) -> Theorem:
    """What `tautology` would give, without working out any normal form. The premise must be written the same way."""
    claim = unfold(implication.claim)
    if claim.op != "implies" or claim.args[0] is not premise.claim:
        raise KernelError(f"{premise.claim!r} is not the premise of {claim!r}")
    return _conclude("modus_ponens", claim.args[1], [implication, premise])


def tautology(claim: Term, *facts: Theorem) -> Theorem:
    """Any propositional consequence: modus ponens, cases and contradiction among them."""
    if satisfying(junction(True, [negation(shape(claim)), *[shape(fact.claim) for fact in facts]])) is not None:
        raise KernelError(f"logic alone does not give {claim!r}")
    return _conclude("tautology", claim, facts)


def generalize(variable: Term, theorem: Theorem) -> Theorem:
    for hypothesis in theorem.hypotheses:
        if variable in hypothesis.free:
            raise KernelError(f"cannot generalize {variable!r}: the hypothesis {hypothesis!r} mentions it")
    return _conclude("generalize", forall(variable, theorem.claim), [theorem])


def _range_conditions(values: Mapping[Term, Term]) -> list[Term]:
    """Check sorts. A positive or nonnegative variable takes any real term, under the hypothesis that it is so."""
    conditions = []
    for variable, value in values.items():
        if variable.op != "var" or variable.sort is not value.sort:
            raise KernelError(f"{value!r} cannot stand for the {variable.range.value} {variable!r}")
        if variable.range is Sort.NAT and not (is_integer(normal(value)) and sign(normal(value))):
            raise KernelError(f"{value!r} is not a natural number on its face, as {variable!r} must be")
        if variable.range in (Sort.POS, Sort.NONNEG) and sign(normal(value)) < sign(normal(variable)):
            conditions.append(0 < value if variable.range is Sort.POS else 0 <= value)
    return conditions


def instantiate(theorem: Theorem, values: Mapping[Term, Like]) -> Theorem:
    """Substitute for free variables, all at once, in the claim and the hypotheses."""
    terms = {variable: num(value) for variable, value in values.items()}
    hypotheses = [*_range_conditions(terms), *[substitute(h, terms) for h in theorem.hypotheses]]
    claim = substitute(theorem.claim, terms)
    return _conclude("instantiate", claim, [theorem], hypotheses=hypotheses, values=terms.items())


def specialize(theorem: Theorem, *values: Like) -> Theorem:
    """Put values for the leading for-all variables."""
    body, terms = theorem.claim, {}
    for value in values:
        if unfold(body).op != "forall":
            raise KernelError(f"{body!r} does not begin with for-all")
        variable, body = unfold(body).args
        terms[variable] = num(value)  # a repeated variable shadows the outer one, which is then unused
    hypotheses = [*_range_conditions(terms), *theorem.hypotheses]
    return _conclude("specialize", substitute(body, terms), [theorem], hypotheses=hypotheses, values=terms.items())


def induction(t: Term, claim: Term) -> Theorem:
    """If the claim holds at 0 and passes from t to t + 1, it holds for every natural t."""
    if t.op != "var" or t.range is not Sort.NAT:
        raise KernelError(f"induction is over a natural variable, not {t!r}")
    base, step = substitute(claim, {t: num(0)}), forall(t, implies(claim, substitute(claim, {t: t + 1})))
    return _conclude("induction", implies(base & step, forall(t, claim)))


def rewrite(equation: Theorem, hole: Term, context: Term, backwards: bool = False) -> Theorem:
    """From a = b: the formula `context` with a in the hole implies it with b there. Or backwards."""
    claim = unfold(equation.claim)
    if claim.op != "eq" or hole.op != "var" or hole.sort is not claim.args[0].sort:
        raise KernelError(f"cannot rewrite {hole!r} with {claim!r}")
    with_a, with_b = (context if side is hole else substitute(context, {hole: side}) for side in claim.args)
    return _conclude("rewrite", implies(with_b, with_a) if backwards else implies(with_a, with_b), [equation])


def square(term: Term) -> Theorem:
    return _conclude("square", 0 <= (dot(term, term) if term.sort is Sort.VEC else term**2))


def integer_gap(a: Term, b: Term) -> Theorem:
    """No integer lies strictly between 0 and 1."""
    if a.sort is not Sort.REAL or not is_integer(normal(a - b)):
        raise KernelError(f"{a - b!r} is not an integer on its face")
    return _conclude("integer_gap", (a <= b) | (b + 1 <= a))


def combine(claim: Term, summands: Sequence[Summand]) -> Theorem:
    """Prove a comparison by adding up weight * fact * ... * fact, where a fact stands for its right side less its left.

    A weight must be nonnegative on its face, unless one of its facts is an equation. What is left of the claim must be
    nonnegative on its face, and zero for an equation. A strict claim needs one strictly positive part.
    """
    goal = unfold(claim)
    summands = [(weight, tuple(facts)) for weight, facts in summands]
    if goal.op not in ("le", "lt", "eq"):
        raise KernelError(f"{claim!r} is not a comparison")
    left_over, strict = gap(goal), False
    for weight, facts in summands:
        stated = [unfold(fact.claim) for fact in facts]
        if weight.sort is not Sort.REAL or any(s.op not in ("le", "lt", "eq") for s in stated):
            raise KernelError("a summand is a real weight times comparisons")
        not_real = [s.args[0].sort for s in stated if s.args[0].sort is not Sort.REAL]
        if not_real != ([] if goal.args[0].sort is Sort.REAL else [goal.args[0].sort]):
            raise KernelError("a summand must have the sort of the claim")
        product = normal(weight)
        if all(s.op != "eq" for s in stated):
            if goal.op == "eq" or sign(product) < NONNEGATIVE:
                raise KernelError(f"the weight {weight!r} needs an equation among its facts")
            strict |= sign(product) == POSITIVE and all(s.op == "lt" for s in stated)
        for s in stated:
            product = times(product, gap(s))
        left_over = minus(left_over, product)
    needed = POSITIVE if goal.op == "lt" and not strict else NONNEGATIVE
    if cleared(left_over)[0] if goal.op == "eq" else sign(left_over) < needed > sign(cleared(left_over)[0]):
        raise KernelError(f"the summands do not add up to {claim!r}")
    return _conclude("combine", claim, [fact for _, facts in summands for fact in facts], summands=summands)

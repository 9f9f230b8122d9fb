"""Remove abs, min and max by cases, and ceil and floor by their bounds."""

from collections.abc import Sequence

from symbolic.kernel.rules import Theorem, assume, discharge, integer_gap, tautology
from symbolic.kernel.terms import BINDERS, Sort, Term, num
from symbolic.search.inference import Fact
from symbolic.search.powers import axiom_at
from symbolic.search.task import Task


def _innermost(terms: Sequence[Term], ops: tuple[str, ...]) -> Term | None:
    for term in terms:
        if not term.ops.isdisjoint(ops) and term.op not in BINDERS:
            if (inner := _innermost(term.args, ops)) is not None:
                return inner
            if term.op in ops:
                return term
    return None


def _first(task: Task, *ops: str) -> Term | None:
    return _innermost((*task.facts, task.goal), ops)


def branches(task: Task) -> Theorem | None:
    if (term := _first(task, "abs", "min", "max")) is None:
        return None
    definition = axiom_at(term.op, *term.args)
    (first, first_value), (second, second_value) = (case.args for case in definition.claim.args)
    proofs = []
    for case, value in ((first, first_value), (second, second_value)):
        equation = tautology(value, definition, assume(case))
        theorem = task.rewrite(equation, [*task.facts, case])
        if case not in theorem.hypotheses or case in task.facts:
            return theorem
        proofs.append(discharge(case, theorem))
    return tautology(task.goal, *proofs)


def roundings(task: Task) -> Theorem | None:
    if (term := _first(task, "ceil", "floor")) is None:
        return None
    (a,) = term.args
    bounds = axiom_at("ceil", a if term.op == "ceil" else -a)
    if term.op == "floor":
        bounds = tautology((term <= a) & (a < term + 1), bounds)
    facts: list[Fact] = [*task.facts, bounds, *[integer_gap(term, num(k)) for k in (0, -1)]]
    name = next(task.new_variables("n", Sort.REAL))
    return task.change({term: name}, {name: term}, facts=facts)

"""Choose better variables for a goal with exp or log: fewer of them, or the logs themselves."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import permutations

from symbolic.kernel.polynomial import POSITIVE, UNIT, Atom, Monomial, Poly, monomial, raised
from symbolic.kernel.terms import Sort, num, substitute
from symbolic.search.forms import atoms, is_transcendental, nested_atoms, numerator, spelling, variables, within
from symbolic.search.inference import Fact, Later
from symbolic.search.rebuild import atom_term, monomial_term
from symbolic.search.simplify.slack import natural_power, rescale
from symbolic.search.task import Plan, Task


def _unknowns(p: Poly) -> int:
    return len(variables(p)) + sum(a.op == "integer" for a in atoms(p))


def _ratios(p: Poly) -> Iterator[Monomial]:
    """The products that might be all that matters of their factors."""
    for q in [p, *[part for a in nested_atoms(p) for part in a.parts]]:
        first, *others = q or [UNIT]
        if len(others) <= 2:
            yield first
            yield from (monomial(m.factors + raised(first, -1).factors) for m in others)


def fewer_variables(task: Task) -> Iterator[Plan]:
    """Make exponents whole, and make one variable of a product such as sqrt(2)*n*eps, if its factors occur only so."""
    p = task.poly
    if task.facts or not any(map(is_transcendental, nested_atoms(p))):
        return
    for x in variables(p):
        if x.sign == POSITIVE and (whole := natural_power(x, [p])).denominator > 1:
            yield partial(rescale, task, x, whole)
    y = next(task.new_variables("y", Sort.POS))
    for ratio in dict.fromkeys(_ratios(p)):
        plain = [(a, e) for a, e in ratio.factors if a.op in ("var", "integer") and a.sign == POSITIVE]
        plain.sort(key=lambda factor: spelling(factor[0]))
        if len(plain) > 1 and plain[0][0].op == "var":
            (x, e), *others = plain
            forward = {atom_term(x): (y / monomial_term(monomial(others))) ** (1 / Fraction(e))}
            if _unknowns(numerator(substitute(task.goal, forward)).poly) < _unknowns(p):
                yield partial(task.change, forward, {y: monomial_term(monomial(plain))})


def _is_needed_inside(task: Task, logs: list[Atom]) -> bool:
    """Whether a log stands where only algebra can reach it: in a fact, or under a root or a fraction bar."""
    inside = {b for a in nested_atoms(*task.polys) if a.op in ("root", "inverse") for b in within(a)}
    return any(a in inside or a in atoms(*task.polys[1:]) for a in logs)


def name_logs(task: Task) -> Iterator[Plan]:
    """Keep only the signs of the logs, and their order."""
    logs = [a for a in nested_atoms(*task.polys) if a.op == "log" and is_transcendental(a)]
    if not _is_needed_inside(task, logs) or not task.affords(1):
        return
    terms, region = [atom_term(a) for a in logs], task.region()
    facts: list[Fact] = [*task.facts]
    for low, high in permutations([num(0), *terms], 2):
        if (known := next((claim for claim in (low < high, low <= high) if region.suggests(claim)), None)) is not None:
            facts.append(Later(known, partial(task.prove, known, cost=1)))
    names = dict(zip(terms, task.new_variables("L", Sort.REAL), strict=False))
    yield partial(task.change, names, {name: term for term, name in names.items()}, None, facts, 1)

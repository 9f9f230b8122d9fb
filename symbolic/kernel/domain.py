"""When every term of a formula has a value in ordinary mathematics."""

from functools import cache

from symbolic.kernel.normal import normal
from symbolic.kernel.polynomial import as_fraction, is_integer, sign
from symbolic.kernel.terms import TRUE, Term, all_of, ceil, eq, forall, implies, mask, ne

_TOTAL = mask("var", "num", "add", "sub", "neg", "mul", "dot", "norm")  # the commonest that always have a value


def own_condition(term: Term) -> Term:
    """What the outermost operation needs of its arguments, once they have values. 0**0 is 1."""
    if term.op == "div" and term.args[1].op == "num" and term.args[1].value:
        return TRUE
    if term.op in ("div", "log", "chance"):
        return ne(term.args[1], 0) if term.op == "div" else 0 < term.args[-1]
    if term.op in ("gd", "path", "at", "ball_volume"):
        return (0 <= term.args[-1]) & eq(ceil(term.args[-1]), term.args[-1])
    if term.op != "pow":
        return TRUE
    base, exponent = term.args
    if is_integer(normal(exponent)):
        return TRUE if sign(normal(exponent)) else ne(base, 0) | (0 <= exponent)
    if (value := as_fraction(normal(exponent))) is not None:
        return 0 <= base if value > 0 else 0 < base
    return (0 < base) | eq(base, 0) & (0 <= exponent) | (base < 0) & eq(ceil(exponent), exponent)


@cache
def defined(term: Term) -> Term:
    """Connectives read from left to right, so the left of `a & b`, `a | b` or an implication may guard the right."""
    parts = [defined(arg) if arg.ops & ~_TOTAL else TRUE for arg in term.args[: 1 if term.op == "named" else None]]
    if term.op in ("and", "or", "implies") and parts[1] is not TRUE:
        parts[1] = implies(~term.args[0] if term.op == "or" else term.args[0], parts[1])
    if term.op in ("forall", "exists", "chance") and parts[1] is not TRUE:
        parts[1] = forall(term.args[0], parts[1])
    return all_of(*[part for part in dict.fromkeys([*parts, own_condition(term)]) if part is not TRUE])

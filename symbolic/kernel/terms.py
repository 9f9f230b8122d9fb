"""Terms and formulas, kept exactly as written.

Terms are interned, so `==` and `is` both mean "written the same way"; `eq` builds an equation. Inside the kernel
every function is total: 1/0, the log of a number that is not positive, a negative power of 0 and a fractional power of
a negative number are all 0, and a time, index or dimension that is not a natural number is read as 0. `domain.py`
states when a formula does not lean on that convention, and no statement is called proved until that is shown too.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from enum import Enum
from fractions import Fraction
from functools import reduce
from typing import Any, NoReturn, TypeAlias

from flint import fmpq


class KernelError(Exception):
    """The kernel refused a term or a step."""


class Sort(Enum):
    REAL = "real"
    POS = "positive real"  # POS, NONNEG and NAT are ranges of variables; such a variable is a REAL term
    NONNEG = "nonnegative real"
    NAT = "natural number"
    VEC = "vector"
    OP = "symmetric operator"
    PROP = "formula"
    REAL_SEQ = "real sequence"
    NAT_SEQ = "sequence of natural numbers"
    VEC_SEQ = "vector sequence"
    # A process maps draws to a sequence whose entry t is a Borel function of the draws before t.
    NAT_PROCESS = "predictable counter"
    VEC_PROCESS = "predictable vector process"

    __hash__ = object.__hash__  # every term is looked up by its sorts, and Enum's own hash is slow


R, V, OP, PROP = Sort.REAL, Sort.VEC, Sort.OP, Sort.PROP
BINDERS = ("forall", "exists", "chance")

# Each row is the sorts of the arguments, then the sort of the result.
SIGNATURES: Mapping[str, list[tuple[Sort, ...]]] = {
    **{op: [(s, s, s) for s in (R, V, OP)] for op in ("add", "sub")},
    "neg": [(s, s) for s in (R, V, OP)],
    "mul": [(R, s, s) for s in (R, V, OP)],
    "div": [(s, R, s) for s in (R, V, OP)],
    **{op: [(R, R, R)] for op in ("pow", "min", "max")},
    **{op: [(R, R)] for op in ("exp", "log", "abs", "ceil", "floor", "ball_volume")},
    **{op: [(R,)] for op in ("dim", "pi")},
    "zero": [(V,)],
    "identity": [(OP,)],
    "dot": [(V, V, R)],
    "norm": [(V, R), (OP, R)],
    "apply": [(OP, V, V)],
    "lambda_min": [(OP, R)],
    "least_eigenvector": [(OP, V)],
    "f": [(V, R)],
    "grad": [(V, V)],
    "hess": [(V, OP)],
    "secant": [(V, V, OP)],
    "gd": [(R, V, R, V)],
    "path": [(R, V, R, R)],
    "at": [(Sort.REAL_SEQ, R, R), (Sort.NAT_SEQ, R, R), (Sort.VEC_SEQ, R, V)],
    "follow": [(Sort.NAT_PROCESS, Sort.VEC_SEQ, Sort.NAT_SEQ), (Sort.VEC_PROCESS, Sort.VEC_SEQ, Sort.VEC_SEQ)],
    **{op: [(R, PROP)] for op in ("smooth", "hessian_lipschitz", "bounded_below")},
    **{op: [(R, R, PROP)] for op in ("le", "lt")},
    "eq": [(s, s, PROP) for s in (R, V, OP)],
    "false": [(PROP,)],
    "not": [(PROP, PROP)],
    **{op: [(PROP, PROP, PROP)] for op in ("and", "or", "implies")},
    **{op: [(s, PROP, PROP) for s in Sort] for op in ("forall", "exists")},
    "chance": [(V, PROP, R, R), (Sort.VEC_SEQ, PROP, R, R)],
}
_RESULT = {(op, *row[:-1]): row[-1] for op, rows in SIGNATURES.items() for row in rows}
_BITS = {op: 1 << i for i, op in enumerate(("var", "num", "named", *SIGNATURES))}
_interned: dict[tuple[object, ...], Term] = {}


class _Draft:
    """A term before it is sealed. Plain assignment is much quicker than going round `__setattr__`."""

    __slots__ = ("op", "args", "sort", "range", "name", "value", "free", "ops", "height")


class Term(_Draft):
    """`op` applied to `args`. A binder's first argument is its variable, and a name's is what it stands for."""

    __slots__ = ()
    op: str
    args: tuple[Term, ...]
    sort: Sort
    range: Sort  # of a variable
    name: str  # of a variable or a named term
    value: Fraction  # of a numeral
    free: frozenset[Term]
    ops: int  # the `mask` of every operation in the term
    height: int  # how deeply binders nest

    def __init__(self) -> None:
        raise KernelError("build terms with var, num, make and the operators")

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise KernelError("a term cannot be changed")

    def __bool__(self) -> NoReturn:
        raise KernelError("a formula has no Python truth value: write (a < b) & (b < c), not `and` or a chain")

    def __repr__(self) -> str:
        if self.op == "num":
            return str(fmpq(*self.value.as_integer_ratio()))  # Python refuses to write out a very long integer
        return self.name or f"{self.op}({', '.join(map(repr, self.args))})"

    # fmt: off
    def __add__(self, other: Like) -> Term: return make("add", self, other)
    def __radd__(self, other: Like) -> Term: return make("add", other, self)
    def __sub__(self, other: Like) -> Term: return make("sub", self, other)
    def __rsub__(self, other: Like) -> Term: return make("sub", other, self)
    def __mul__(self, other: Like) -> Term: return make("mul", *((self, other) if self.sort is R else (other, self)))
    def __rmul__(self, other: Like) -> Term: return make("mul", other, self)
    def __truediv__(self, other: Like) -> Term: return make("div", self, other)
    def __rtruediv__(self, other: Like) -> Term: return make("div", other, self)
    def __pow__(self, other: Like) -> Term: return make("pow", self, other)
    def __rpow__(self, other: Like) -> Term: return make("pow", other, self)
    def __matmul__(self, other: Term) -> Term: return make("apply", self, other)
    def __getitem__(self, index: Like) -> Term: return make("at", self, index)
    def __neg__(self) -> Term: return make("neg", self)
    def __abs__(self) -> Term: return make("abs", self)
    def __le__(self, other: Like) -> Term: return make("le", self, other)
    def __lt__(self, other: Like) -> Term: return make("lt", self, other)
    def __ge__(self, other: Like) -> Term: return make("le", other, self)
    def __gt__(self, other: Like) -> Term: return make("lt", other, self)
    def __and__(self, other: Term) -> Term: return make("and", self, other)
    def __or__(self, other: Term) -> Term: return make("or", self, other)
    def __invert__(self) -> Term: return make("not", self)
    __iter__ = None  # else __getitem__ would make a sequence an endless iterable
    # fmt: on


Like: TypeAlias = Term | int | Fraction
_RANGES, _ZERO, _CLOSED = (Sort.POS, Sort.NONNEG, Sort.NAT), Fraction(0), frozenset[Term]()


def mask(*ops: str) -> int:
    """A set of operations as bits, so that `term.ops & mask("abs")` looks for one without a walk."""
    return sum({_BITS[op] for op in ops})


def _intern(key: tuple[Any, ...], sort: Sort, name: str = "", value: Fraction = _ZERO) -> Term:
    """`key` is the operation, its arguments, and whatever else tells the term from others."""
    if key in _interned:
        return _interned[key]
    op, args = key[:2]
    new: Any = _Draft()
    free, ops, height = frozenset([new]) if op == "var" else _CLOSED, _BITS[op], 0
    for arg in args:
        free, ops = arg.free if free <= arg.free else free | arg.free, ops | arg.ops
        height = arg.height if arg.height > height else height
    if op in BINDERS:  # the radius of a `chance` lies outside the binder's scope
        free, height = (args[1].free - {args[0]}).union(*[arg.free for arg in args[2:]]), height + 1
    new.op, new.args, new.sort, new.range, new.name = op, args, R if sort in _RANGES else sort, sort, name
    new.value, new.free, new.ops, new.height, new.__class__ = value, free, ops, height, Term
    return _interned.setdefault(key, new)


def num(value: Like) -> Term:
    """Lift an exact number. A float, a bool or a SymPy object is refused."""
    if type(value) is Term:
        return value
    if type(value) is int or type(value) is Fraction:
        top, bottom = int(value.numerator), int(value.denominator)  # NumPy's integers overflow
        key = ("num", (), top, bottom)
        return _interned[key] if key in _interned else _intern(key, R, value=Fraction(top, bottom))
    raise KernelError(f"only terms, integers and fractions enter terms, not {type(value).__name__} {value!r}")


def var(name: str, sort: Sort = R) -> Term:
    if not name or name.startswith("#") or type(sort) is not Sort:
        raise KernelError(f"{name!r} of sort {sort!r} is not a variable")
    return _intern(("var", (), sort, name), sort, name)


def fresh(like: Term, *avoid: Term) -> Term:
    """A variable with the range of `like` that is free in none of `avoid`."""
    while any(like in term.free for term in avoid):
        like = var(like.name.lstrip("#") + "'", like.range)
    return like


def opened(binder: Term) -> tuple[Term, Term]:
    """A binder's variable and body, renamed so that binders that differ only in that name come out the same."""
    sort, name = binder.args[0].range, f"#{binder.height}"
    bound = fresh(_intern(("var", (), sort, name), sort, name), binder)
    return bound, substitute(binder.args[1], {binder.args[0]: bound})


def make(op: str, *operands: Like) -> Term:
    args: Any = operands
    if len(args) != 2 or not type(args[0]) is type(args[1]) is Term:
        args = tuple(map(num, operands))
    if (term := _interned.get((op, args))) is not None:
        return term
    sort = _RESULT.get((op, args[0].sort, args[1].sort) if len(args) == 2 else (op, *[arg.sort for arg in args]))
    if sort is None or (op in BINDERS and args[0].op != "var"):
        raise KernelError(f"`{op}` does not apply to {', '.join(f'the {a.sort.value} {a!r}' for a in args)}")
    return _intern((op, args), sort)


def named(name: str, body: Like, *shown: Term) -> Term:
    """`body`, printed as `name` or `name(shown...)`. Every rule looks straight through the name."""
    return _intern(("named", (num(body), *map(num, shown)), name), num(body).sort, name)


def substitute(term: Term, mapping: Mapping[Term, Term]) -> Term:
    """Replace subterms all at once, renaming binders that would capture."""
    done, variables = dict(mapping), frozenset(mapping)
    only_variables = all(old.op == "var" for old in mapping)

    def visit(node: Term) -> Term:
        if node in done or not node.args or (only_variables and variables.isdisjoint(node.free)):
            return done.get(node, node)
        if node.op in BINDERS:
            bound, body, *rest = node.args
            inner = {old: new for old, new in mapping.items() if bound not in old.free and old.free <= body.free}
            if any(bound in new.free for new in inner.values()):
                inner[bound] = fresh(bound, body, *inner.values())
            result = make(node.op, inner.get(bound, bound), substitute(body, inner), *map(visit, rest))
        elif node.op == "named":
            args = list(map(visit, node.args))
            hidden = node.args[0].free.difference(*[shown.free for shown in node.args[1:]])
            same_meaning = hidden.isdisjoint(mapping) if only_variables else args[0] is node.args[0]
            result = named(node.name, *args) if same_meaning else args[0]
        else:
            result = make(node.op, *map(visit, node.args))
        return done.setdefault(node, result)

    return visit(term)


def subterms(*roots: Term) -> Iterator[Term]:
    """Each distinct subterm once, parents first, in the order written."""
    seen: set[Term] = set()
    stack = list(reversed(roots))
    while stack:
        if (node := stack.pop()) not in seen:
            seen.add(node)
            yield node
            stack += node.args[::-1]


def unfold(term: Term) -> Term:
    """What a named term stands for; any other term as it is."""
    return unfold(term.args[0]) if term.op == "named" else term


FALSE, ZERO_VECTOR, IDENTITY, PI, DIM = (make(op) for op in ("false", "zero", "identity", "pi", "dim"))
TRUE = ~FALSE


# fmt: off
def sqrt(x: Like) -> Term: return make("pow", x, Fraction(1, 2))
def exp(x: Like) -> Term: return make("exp", x)
def log(x: Like) -> Term: return make("log", x)
def ceil(x: Like) -> Term: return make("ceil", x)
def floor(x: Like) -> Term: return make("floor", x)
def minimum(x: Like, y: Like) -> Term: return make("min", x, y)
def maximum(x: Like, y: Like) -> Term: return make("max", x, y)
def dot(u: Term, v: Term) -> Term: return make("dot", u, v)
def norm(v: Term) -> Term: return make("norm", v)
def lambda_min(operator: Term) -> Term: return make("lambda_min", operator)
def least_eigenvector(operator: Term) -> Term: return make("least_eigenvector", operator)
def ball_volume(dimension: Like) -> Term: return make("ball_volume", dimension)

# One differentiable function f on R^DIM is under study. It is C^2 wherever `hessian_lipschitz` is assumed.
def f(x: Term) -> Term: return make("f", x)
def grad(x: Term) -> Term: return make("grad", x)
def hess(x: Term) -> Term: return make("hess", x)
def secant(x: Term, y: Term) -> Term: return make("secant", x, y)  # the mean Hessian on the segment
def gd(step: Like, start: Term, t: Like) -> Term: return make("gd", step, start, t)  # t steps of gradient descent
def path(step: Like, start: Term, t: Like) -> Term: return make("path", step, start, t)  # and their total length
def smooth(ell: Like) -> Term: return make("smooth", ell)
def hessian_lipschitz(rho: Like) -> Term: return make("hessian_lipschitz", rho)
def bounded_below(f_star: Like) -> Term: return make("bounded_below", f_star)
def follow(process: Term, draws: Term) -> Term: return make("follow", process, draws)

def eq(a: Like, b: Like) -> Term: return make("eq", a, b)
def ne(a: Like, b: Like) -> Term: return ~eq(a, b)
def implies(premise: Term, conclusion: Term) -> Term: return make("implies", premise, conclusion)
def all_of(*parts: Term) -> Term: return reduce(Term.__and__, parts) if parts else TRUE
def forall(bound: Term, body: Term) -> Term: return make("forall", bound, body)
def exists(bound: Term, body: Term) -> Term: return make("exists", bound, body)
# fmt: on


def chance(draw: Term, event: Term, radius: Like) -> Term:
    """The (outer) probability of `event`, when `draw` is uniform on the ball, or a sequence of independent such."""
    return make("chance", draw, event, radius)

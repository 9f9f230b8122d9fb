"""From tokens to kernel terms, by recursive descent. A form with two readings is refused, not guessed."""

from collections.abc import Callable, Mapping
from decimal import Decimal
from fractions import Fraction
from functools import reduce
from math import log as ln
from types import MappingProxyType
from typing import NoReturn

from flint import arb

from saddlecheck.errors import InputError
from saddlecheck.syntax.tokens import END, RAISED, Formula, is_name, is_number, tokenize
from symbolic.kernel.intervals import enclose
from symbolic.kernel.terms import ZERO_VECTOR, KernelError, Sort, Term, eq, make, ne, num, var

MAX_NESTING = 50  # brackets, signs and exponents inside one another
MAX_DEPTH = 150  # operations applied one to the result of another
MAX_DIGITS = 4000  # a constant other than 0 lies between 10**-MAX_DIGITS and 10**MAX_DIGITS
MAX_EXPONENT = 100_000  # of a base that holds a variable
_MAX_LOG = arb(MAX_DIGITS * ln(10) + 1e-6)
_SUM_GROUP = 50  # a longer sum is added in groups, so that its length does not count as depth

_UNARY = {"sqrt", "log", "ln", "exp", "abs", "ceil", "floor", "norm"}
_FUNCTIONS = "sqrt, log, exp, abs, min, max, ceil, floor, dot and norm"
_BRACKETS = {"(": ")", "[": "]", "{": "}", "|": "|", "‖": "‖", "⌈": "⌉", "⌊": "⌋", "⟨": "⟩"}
_RELATIONS: dict[str, Callable[[Term, Term], Term]] = {
    "<": Term.__lt__,
    "<=": Term.__le__,
    ">": Term.__gt__,
    ">=": Term.__ge__,
    "==": eq,
    "!=": ne,
}
_AFTER_A_FACTOR = {END, "+", "-", "*", "/", ")", ",", *_RELATIONS}
_TOO_LARGE = f"this number is past the limit: sizes run from 1e-{MAX_DIGITS} to 1e{MAX_DIGITS}"
_HALF, _SMALL = num(Fraction(1, 2)), {str(n): num(n) for n in range(101)}
_NO_NAMES: Mapping[str, Term] = MappingProxyType({})


class _Parser:
    """A method's `at` is the index of the word that an error would point to."""

    def __init__(self, formula: Formula, names: Mapping[str, Term]) -> None:
        self.formula, self.words, self.names = formula, formula.words, names
        self.index = self.nesting = 0
        self.next = self.words[0]
        self.depths: dict[Term, int] = {}
        self.constants: dict[Term, arb] = {}

    def advance(self) -> int:
        self.index += 1
        self.next = self.words[self.index]
        return self.index - 1

    def take(self, sign: str) -> bool:
        if found := self.next == sign:
            self.advance()
        return found

    def fail(self, at: int, message: str) -> NoReturn:
        raise self.formula.error_at(at, message)

    def unexpected(self, wanted: str) -> NoReturn:
        """Explain a word that follows a whole operand and does not go on with it."""
        at, word = self.index, self.next
        if word == "or":
            self.fail(at, "`or` is not supported: check each case as a claim of its own")
        if is_name(word) or is_number(word) or word in ("(", "√", "⟨", "⌈", "⌊"):
            self.fail(at, "an operator is missing: write a product with *, as in 2*x or a/(2*b), a call as log(x)")
        if word == ",":
            self.fail(at, "unexpected comma: write decimals as 0.5, and each comparison in full and by itself")
        self.fail(at, f"expected {wanted}")

    def build(self, at: int, op: str, *args: Term) -> Term:
        try:
            term = make(op, *args)
        except KernelError:
            kinds = " and ".join("a vector" if arg.sort is Sort.VEC else "a number" for arg in args)
            hint = "only names listed as vectors are vectors, and dot(u, v) and norm(v) make numbers of them"
            self.fail(at, f"`{self.words[at].lstrip(RAISED)}` does not apply to {kinds}: {hint}")
        if len(self.words) > MAX_DEPTH:  # each operation takes a token
            self.depths[term] = 1 + max(self.depths.get(args[0], 0), self.depths.get(args[-1], 0))
            if self.depths[term] > MAX_DEPTH:
                self.fail(at, f"operations are stacked more than {MAX_DEPTH} deep, which is the limit")
        if op == "pow" or not term.free:
            self.check_size(at, term)
        return term

    def is_constant(self, term: Term) -> bool:
        return term.op == "num" or term in self.constants

    def has_size(self, term: Term) -> bool:
        return self.is_constant(term) and enclose(term, self.constants).is_finite()

    def check_size(self, at: int, term: Term) -> None:
        """Refuse a huge or tiny constant from its logarithm, before anything computes it."""
        if term.op == "pow" and not self.has_size(term.args[0]) and self.is_constant(term.args[1]):
            if abs(enclose(term.args[1], self.constants)) > MAX_EXPONENT:
                self.fail(at, f"this exponent is past the limit of {MAX_EXPONENT:,}")
        elif not term.free and all(map(self.is_constant, term.args)):
            value, balls = enclose(term, self.constants), [self.constants[arg] for arg in term.args]
            size = balls[0] if term.op == "exp" else abs(value).log()
            if abs(balls[1] * abs(balls[0]).log() if term.op == "pow" else size) > _MAX_LOG:
                self.fail(at, _TOO_LARGE)

    def comparisons(self) -> list[Term]:
        found = self.chain()
        while self.next == "and":
            self.advance()
            found += self.chain()
        return found

    def chain(self) -> list[Term]:
        left, found, seen = self.sum(), list[Term](), ""
        while self.next in _RELATIONS:
            at = self.advance()
            seen += self.words[at][0]
            if found and ("!" in seen or {"<", ">"} <= set(seen)):
                self.fail(at, "a chain must run one way and hold no !=: write these comparisons apart")
            right = self.sum()
            found.append(self.compare(at, left, right))
            left = right
        if not found:
            self.unexpected("a comparison: <=, <, >=, >, == or !=")
        return found

    def compare(self, at: int, *sides: Term) -> Term:
        if Sort.VEC in (sides[0].sort, sides[1].sort):
            sides = tuple(ZERO_VECTOR if side is num(0) else side for side in sides)
            if self.words[at] not in ("==", "!=") or any(side.sort is not Sort.VEC for side in sides):
                self.fail(at, "a vector can only be equal or unequal to a vector: compare norm(v) with a number")
            if self.words[at] == "!=":
                return 0 < make("norm", sides[0] - sides[1])
        return _RELATIONS[self.words[at]](*sides)

    def sum(self) -> Term:
        groups, count = [(self.index, self.product())], 1
        while self.next in ("+", "-"):
            at, right = self.advance(), self.product()
            if count % _SUM_GROUP == 0:
                groups.append((at, right if self.words[at] == "+" else self.build(at, "neg", right)))
            else:
                groups[-1] = at, self.build(at, "add" if self.words[at] == "+" else "sub", groups[-1][1], right)
            count += 1
        total = groups[0][1]
        for at, group in groups[1:]:
            total = self.build(at, "add", total, group)
        return total

    def product(self) -> Term:
        left = self.signed()
        while self.next in ("*", "·", "/"):
            after_first_power = self.words[self.index - 1] == "1" and self.words[self.index - 2] == "^"
            at, right = self.advance(), self.signed()
            if self.words[at] == "/":
                if after_first_power:
                    self.fail(at, "this could be a root or a quotient: write x^(1/2) or x/2")
                left = self.build(at, "div", left, right)
            elif self.words[at] == "·" and left.sort is right.sort is Sort.VEC:
                left = self.build(at, "dot", left, right)
            else:
                left = self.build(at, "mul", *((right, left) if left.sort is Sort.VEC else (left, right)))
        return left

    def signed(self) -> Term:
        if self.nesting > MAX_NESTING:
            self.fail(self.index, f"the formula is nested more than {MAX_NESTING} deep, which is the limit")
        if self.next in self.names and self.words[self.index + 1] in _AFTER_A_FACTOR:  # the usual case, in few steps
            return self.names[self.words[self.advance()]]
        self.nesting += 1
        if self.next in ("+", "-"):
            at, term = self.advance(), self.signed()
            term = term if self.words[at] == "+" else self.build(at, "neg", term)
        else:
            term = self.root(self.advance()) if self.next == "√" else self.power()
        self.nesting -= 1
        return term

    def root(self, sign: int) -> Term:
        """A bare √ covers the next name or number. What could lie under its bar as well is refused."""
        bare = is_name(self.next) or is_number(self.next)
        term = self.build(sign, "pow", self.atom(), _HALF)
        at = self.index
        if self.next.startswith((RAISED, "^")):
            self.fail(at, "the power could be inside or outside the root: write √(x^2) or (√x)^2")
        goes_on = bare and self.next in ("+", "-") and self.words[at + 1] != "√"
        if goes_on and self.formula.span(at)[0] == self.formula.span(at - 1)[1]:
            self.fail(at, "it is unclear where the root ends: write √(x + 1) or √(x) + 1")
        return term

    def power(self) -> Term:
        base = self.atom()
        if self.next[:1] == RAISED:
            at = self.advance()
            if self.next == "^":
                self.fail(self.index, "it is unclear which power comes first: add brackets")
            return self.build(at, "pow", base, self.number(at, self.words[at][1:]))
        return self.build(self.advance(), "pow", base, self.signed()) if self.next == "^" else base

    def atom(self) -> Term:
        word = self.next
        if word in _BRACKETS:
            return self.bracketed(self.advance(), word)
        if is_number(word):
            return self.number(self.advance(), word)
        if not is_name(word):
            self.fail(self.index, "expected a number, a name or a bracket" + " before the end" * (word == END))
        at = self.advance()
        if self.take("("):
            return self.call(at, word.lower(), self.arguments(")"))
        return self.names[word] if word in self.names else var(word)

    def number(self, at: int, word: str) -> Term:
        if word in _SMALL:
            return _SMALL[word]
        digits, _, exponent = word.lower().partition("e")
        if len(digits) > MAX_DIGITS or len(exponent) > 6:
            self.fail(at, _TOO_LARGE)
        after_a_number = at > 1 and is_number(self.words[at - 2]) and self.words[at - 1] != "and"
        if digits[0] == "0" and digits[1:2].isdigit() and after_a_number:
            self.fail(at, "a number starts with 0 here: write 1000 or 1_000 with no comma, and 0.05 with a point")
        term = num(int(word) if word.isdigit() else Fraction(word))
        self.check_size(at, term)
        return term

    def arguments(self, closing: str) -> list[Term]:
        found = [self.sum()]
        while self.take(","):
            found.append(self.sum())
        return found if self.take(closing) else self.unexpected(f"`{closing}`")

    def bracketed(self, at: int, opening: str) -> Term:
        if opening == "⟨":
            return self.call(at, "dot", self.arguments("⟩"))
        inner = self.sum()
        if not self.take(_BRACKETS[opening]):
            self.unexpected(f"`{_BRACKETS[opening]}`")
        if opening in "|‖":
            size = "norm" if inner.sort is Sort.VEC or opening == "‖" else "abs"
            return inner if inner.op in ("norm", "abs") else self.build(at, size, inner)
        return inner if opening in "([{" else self.build(at, "ceil" if opening == "⌈" else "floor", inner)

    def call(self, at: int, name: str, args: list[Term]) -> Term:
        if name not in _UNARY and name not in ("dot", "min", "max"):
            self.fail(
                at, f"`{self.words[at]}` is not a function: write a product with *. The functions are {_FUNCTIONS}"
            )
        if (len(args) == 1) != (name in _UNARY) or (name == "dot" and len(args) != 2):
            wanted = "one argument" if name in _UNARY else "two arguments" + " or more" * (name != "dot")
            self.fail(at, f"{name} takes {wanted}")
        if name == "sqrt":
            return self.build(at, "pow", args[0], _HALF)
        if name in _UNARY:
            return self.build(at, "log" if name == "ln" else name, args[0])
        return reduce(lambda left, right: self.build(at, name, left, right), args)

    def finish(self) -> None:
        if self.next != END:
            self.unexpected("the end of the formula")


def parse_comparisons(formula: Formula, names: Mapping[str, Term] = _NO_NAMES) -> list[Term]:
    """Each link of a chain such as `0 < x <= 1`. A name stands for its term in `names`, or else for a real variable."""
    parser = _Parser(formula, names)
    found = parser.comparisons()
    parser.finish()
    return found


def parse_quantity(value: object, names: Mapping[str, Term] = _NO_NAMES) -> Term:
    """A real term from a formula, or from a number as a TOML file or a Python caller gives it. 0.1 is 1/10."""
    if isinstance(value, bool) or not isinstance(value, str | int | float | Decimal | Fraction):
        raise InputError(f"expected a number or a formula in quotes, not a {type(value).__name__}")
    if isinstance(value, float | Decimal) and not Decimal(value).is_finite():
        raise InputError(f"expected a finite number, not {value}")
    if isinstance(value, int | Fraction):
        if max(abs(value.numerator), value.denominator) > 10**MAX_DIGITS:
            raise InputError(_TOO_LARGE)
        return num(value)
    parser = _Parser(tokenize(str(value)), names)
    term = parser.sum()
    parser.finish()
    return term if term.sort is Sort.REAL else parser.fail(0, "expected a number, not a vector")

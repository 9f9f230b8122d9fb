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
from saddlecheck.syntax.tokens import Token, error_at, tokenize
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
_TOO_LARGE = f"this number is past the limit: sizes run from 1e-{MAX_DIGITS} to 1e{MAX_DIGITS}"
_NO_NAMES: Mapping[str, Term] = MappingProxyType({})


class _Parser:
    def __init__(self, text: str, names: Mapping[str, Term]) -> None:
        self.text, self.names = text, names
        self.tokens = tokenize(text)
        self.index = self.nesting = 0
        self.next = self.tokens[0]
        self.depths: dict[Term, int] = {}
        self.constants: dict[Term, arb] = {}

    def advance(self) -> Token:
        token, self.index = self.next, self.index + 1
        self.next = self.tokens[self.index]
        return token

    def take(self, sign: str) -> Token | None:
        return self.advance() if self.next.text == sign else None

    def fail(self, token: Token, message: str) -> NoReturn:
        raise error_at(self.text, token.start, message)

    def unexpected(self, wanted: str) -> NoReturn:
        """Explain a token that follows a whole operand and does not go on with it."""
        token = self.next
        if token.text == "or":
            self.fail(token, "`or` is not supported: check each case as a claim of its own")
        if token.kind in ("name", "number") or token.text in ("(", "√", "⟨", "⌈", "⌊"):
            self.fail(token, "an operator is missing: write a product with *, as in 2*x or a/(2*b), a call as log(x)")
        if token.text == ",":
            self.fail(token, "unexpected comma: write decimals as 0.5, and each comparison in full and by itself")
        self.fail(token, f"expected {wanted}")

    def build(self, token: Token, op: str, *args: Term) -> Term:
        try:
            term = make(op, *args)
        except KernelError:
            kinds = " and ".join("a vector" if arg.sort is Sort.VEC else "a number" for arg in args)
            hint = "only names listed as vectors are vectors, and dot(u, v) and norm(v) make numbers of them"
            self.fail(token, f"`{token.text}` does not apply to {kinds}: {hint}")
        if len(self.tokens) > MAX_DEPTH:  # each operation takes a token
            self.depths[term] = 1 + max(self.depths.get(args[0], 0), self.depths.get(args[-1], 0))
            if self.depths[term] > MAX_DEPTH:
                self.fail(token, f"operations are stacked more than {MAX_DEPTH} deep, which is the limit")
        if op == "pow" or not term.free:
            self.check_size(token, term)
        return term

    def is_constant(self, term: Term) -> bool:
        return term.op == "num" or term in self.constants

    def has_size(self, term: Term) -> bool:
        return self.is_constant(term) and enclose(term, self.constants).is_finite()

    def check_size(self, token: Token, term: Term) -> None:
        """Refuse a huge or tiny constant from its logarithm, before anything computes it."""
        if term.op == "pow" and not self.has_size(term.args[0]) and self.is_constant(term.args[1]):
            if abs(enclose(term.args[1], self.constants)) > MAX_EXPONENT:
                self.fail(token, f"this exponent is past the limit of {MAX_EXPONENT:,}")
        elif not term.free and all(map(self.is_constant, term.args)):
            value, balls = enclose(term, self.constants), [self.constants[arg] for arg in term.args]
            size = balls[0] if term.op == "exp" else abs(value).log()
            if abs(balls[1] * abs(balls[0]).log() if term.op == "pow" else size) > _MAX_LOG:
                self.fail(token, _TOO_LARGE)

    def comparisons(self) -> list[Term]:
        found = self.chain()
        while self.next.text == "and":
            self.advance()
            found += self.chain()
        return found

    def chain(self) -> list[Term]:
        left, found, seen = self.sum(), list[Term](), ""
        while self.next.text in _RELATIONS:
            token = self.advance()
            seen += token.text[0]
            if found and ("!" in seen or {"<", ">"} <= set(seen)):
                self.fail(token, "a chain must run one way and hold no !=: write these comparisons apart")
            right = self.sum()
            found.append(self.compare(token, left, right))
            left = right
        if not found:
            self.unexpected("a comparison: <=, <, >=, >, == or !=")
        return found

    def compare(self, token: Token, *sides: Term) -> Term:
        if Sort.VEC in (sides[0].sort, sides[1].sort):
            sides = tuple(ZERO_VECTOR if side is num(0) else side for side in sides)
            if token.text not in ("==", "!=") or any(side.sort is not Sort.VEC for side in sides):
                self.fail(token, "a vector can only be equal or unequal to a vector: compare norm(v) with a number")
            if token.text == "!=":
                return 0 < make("norm", sides[0] - sides[1])
        return _RELATIONS[token.text](*sides)

    def sum(self) -> Term:
        groups, count = [(self.next, self.product())], 1
        while self.next.text in ("+", "-"):
            token, right = self.advance(), self.product()
            if count % _SUM_GROUP == 0:
                groups.append((token, right if token.text == "+" else self.build(token, "neg", right)))
            else:
                groups[-1] = token, self.build(token, "add" if token.text == "+" else "sub", groups[-1][1], right)
            count += 1
        total = groups[0][1]
        for token, group in groups[1:]:
            total = self.build(token, "add", total, group)
        return total

    def product(self) -> Term:
        left = self.signed()
        while self.next.text in ("*", "·", "/"):
            after_first_power = self.tokens[self.index - 1].text == "1" and self.tokens[self.index - 2].text == "^"
            token, right = self.advance(), self.signed()
            if token.text == "/":
                if after_first_power:
                    self.fail(token, "this could be a root or a quotient: write x^(1/2) or x/2")
                left = self.build(token, "div", left, right)
            elif token.text == "·" and left.sort is right.sort is Sort.VEC:
                left = self.build(token, "dot", left, right)
            else:
                left = self.build(token, "mul", *((right, left) if left.sort is Sort.VEC else (left, right)))
        return left

    def signed(self) -> Term:
        self.nesting += 1
        if self.nesting > MAX_NESTING + 1:
            self.fail(self.next, f"the formula is nested more than {MAX_NESTING} deep, which is the limit")
        if self.next.text in ("+", "-"):
            token, term = self.advance(), self.signed()
            term = term if token.text == "+" else self.build(token, "neg", term)
        else:
            term = self.root(self.advance()) if self.next.text == "√" else self.power()
        self.nesting -= 1
        return term

    def root(self, sign: Token) -> Term:
        """A bare √ covers the next name or number. What could lie under its bar as well is refused."""
        bare = self.next.kind != "sign"
        term = self.build(sign, "pow", self.atom(), num(Fraction(1, 2)))
        after = self.next
        if after.kind == "raised" or after.text == "^":
            self.fail(after, "the power could be inside or outside the root: write √(x^2) or (√x)^2")
        touches = bare and after.start == self.tokens[self.index - 1].end
        if touches and after.text in ("+", "-") and self.tokens[self.index + 1].text != "√":
            self.fail(after, "it is unclear where the root ends: write √(x + 1) or √(x) + 1")
        return term

    def power(self) -> Term:
        base, token = self.atom(), self.next
        if token.kind == "raised":
            self.advance()
            if self.next.text == "^":
                self.fail(self.next, "it is unclear which power comes first: add brackets")
            return self.build(token, "pow", base, self.number(token))
        return self.build(self.advance(), "pow", base, self.signed()) if token.text == "^" else base

    def atom(self) -> Term:
        token = self.next
        if token.kind not in ("number", "name") and token.text not in _BRACKETS:
            self.fail(token, "expected a number, a name or a bracket" + " before the end" * (token.kind == "end"))
        self.advance()
        if token.kind == "number":
            return self.number(token)
        if token.kind == "sign":
            return self.bracketed(token)
        if self.take("("):
            return self.call(token, token.text.lower(), self.arguments(")"))
        return self.names[token.text] if token.text in self.names else var(token.text)

    def number(self, token: Token) -> Term:
        if len(token.text) == 1:
            return num(int(token.text))
        digits, _, exponent = token.text.lower().partition("e")
        if len(digits) > MAX_DIGITS or len(exponent) > 6:
            self.fail(token, _TOO_LARGE)
        before = self.tokens[max(self.index - 3, 0) : self.index - 1]
        if digits[0] == "0" and digits[1:2].isdigit() and [t.kind for t in before] == ["number", "sign"]:
            self.fail(token, "a number starts with 0 here: write 1000 or 1_000 with no comma, and 0.05 with a point")
        term = num(int(token.text) if token.text.isdigit() else Fraction(token.text))
        self.check_size(token, term)
        return term

    def arguments(self, closing: str) -> list[Term]:
        found = [self.sum()]
        while self.take(","):
            found.append(self.sum())
        return found if self.take(closing) else self.unexpected(f"`{closing}`")

    def bracketed(self, opening: Token) -> Term:
        if opening.text == "⟨":
            return self.call(opening, "dot", self.arguments("⟩"))
        inner = self.sum()
        if not self.take(_BRACKETS[opening.text]):
            self.unexpected(f"`{_BRACKETS[opening.text]}`")
        if opening.text in "|‖":
            size = "norm" if inner.sort is Sort.VEC or opening.text == "‖" else "abs"
            return inner if inner.op in ("norm", "abs") else self.build(opening, size, inner)
        return (
            inner if opening.text in "([{" else self.build(opening, "ceil" if opening.text == "⌈" else "floor", inner)
        )

    def call(self, token: Token, name: str, args: list[Term]) -> Term:
        if name not in {*_UNARY, "dot", "min", "max"}:
            self.fail(
                token, f"`{token.text}` is not a function: write a product with *. The functions are {_FUNCTIONS}"
            )
        if (len(args) == 1) != (name in _UNARY) or (name == "dot" and len(args) != 2):
            wanted = "one argument" if name in _UNARY else "two arguments" + " or more" * (name != "dot")
            self.fail(token, f"{name} takes {wanted}")
        if name == "sqrt":
            return self.build(token, "pow", args[0], num(Fraction(1, 2)))
        if name in _UNARY:
            return self.build(token, "log" if name == "ln" else name, args[0])
        return reduce(lambda left, right: self.build(token, name, left, right), args)

    def finish(self) -> None:
        if self.next.kind != "end":
            self.unexpected("the end of the formula")


def parse_comparisons(text: str, names: Mapping[str, Term] = _NO_NAMES) -> list[Term]:
    """Each link of a chain such as `0 < x <= 1`. A name stands for its term in `names`, or else for a real variable."""
    parser = _Parser(text, names)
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
    parser = _Parser(str(value), names)
    first, term = parser.next, parser.sum()
    parser.finish()
    return term if term.sort is Sort.REAL else parser.fail(first, "expected a number, not a vector")

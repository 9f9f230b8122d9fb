"""Judge the answers of `check` with no part of the product: Python reads the text, and mpmath and z3 give it meaning.

`python tests/claim_oracle.py COUNT [SEED]` does so for that many generated claims.
"""

import ast
import operator
import sys
from collections import Counter
from fractions import Fraction
from random import Random

import mpmath
import z3

from saddlecheck.claims.answers import check_claim
from saddlecheck.claims.reading import Written

mp = mpmath.mp.clone()
mp.dps = 400
TIE = mp.mpf(10) ** -300
RING = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul}
ORDER = {ast.Lt: operator.lt, ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge}
ORDER |= {ast.Eq: operator.eq, ast.NotEq: operator.ne}


class Reading:
    """Walks Python's own tree of a text. Subclasses supply the numbers."""

    def __init__(self, values):
        self.values = values

    def __call__(self, text):
        self.text = text.strip()
        return self.visit(ast.parse(self.text, mode="eval").body)

    def visit(self, node):
        match node:
            case ast.Constant():
                return self.number(Fraction(self.text[node.col_offset : node.end_col_offset]))
            case ast.Name():
                return self.values[node.id]
            case ast.UnaryOp():
                return -self.visit(node.operand)
            case ast.BinOp():
                operation = {**RING, ast.Div: self.div, ast.Pow: self.pow}[type(node.op)]
                return operation(self.visit(node.left), self.visit(node.right))
            case ast.Call():
                return self.call(node.func.id.lower(), *map(self.visit, node.args))
            case ast.BoolOp(op=ast.And()):
                return all(map(self.visit, node.values))
        sides = list(map(self.visit, [node.left, *node.comparators]))
        links = [self.compare(ORDER[type(op)], a, b) for op, a, b in zip(node.ops, sides, sides[1:], strict=False)]
        return links[0] if len(links) == 1 else all(links)


class NoValue(Exception):
    pass


def snapped(x):
    return mp.nint(x) if abs(x) < 1e100 and abs(x - mp.nint(x)) < TIE else x


class Numeric(Reading):
    def number(self, value):
        return mp.mpf(value.numerator) / value.denominator

    def div(self, a, b):
        if snapped(b) == 0:
            raise NoValue
        return a / b

    def pow(self, a, b):
        a, b = snapped(a), snapped(b)
        if (a == 0 and b < 0) or (a < 0 and b != mp.nint(b)):
            raise NoValue
        if a and not -600 < b * mp.log(abs(a)) < 1e12:
            raise OverflowError
        return a**b

    def call(self, name, *args):
        if name in ("dot", "norm"):
            product = mp.fdot(args[0], args[-1])
            return product if name == "dot" else mp.sqrt(product)
        if name in ("sqrt", "exp"):
            return self.pow(args[0], mp.mpf(0.5)) if name == "sqrt" else self.pow(mp.e, args[0])
        if name == "log" and snapped(args[0]) <= 0:
            raise NoValue
        return {"abs": abs, "min": min, "max": max}.get(name, getattr(mp, name, None))(*map(snapped, args))

    def compare(self, relation, a, b):
        return relation(snapped(mp.norm(a - b) if isinstance(a, mp.matrix) else a - b), 0)

    def truth(self, text):
        """None where a term has no value."""
        try:
            return bool(self(text))
        except NoValue:
            return None


def number(text):
    return Numeric({})(text)


def at_witness(witness):
    return Numeric({k: mp.matrix([*map(number, x)]) if isinstance(x, list) else number(x) for k, x in witness.items()})


def judge_witness(claim, answer):
    """The witness must show what the verdict says of it."""
    if answer.verdict in ("vacuous", "unknown"):
        assert answer.witness is None
        return
    at = at_witness(answer.witness)
    goal, assumed = at.truth(claim.show), [at.truth(text) for text in claim.assume]
    if answer.verdict == "undefined":
        assert False not in assumed and None in [goal, *assumed]
    else:
        assert all(assumed) and goal is (answer.verdict == "proved")


class Algebraic(Reading):
    def __init__(self):
        super().__init__({name: z3.Real(name) for name in "xyz"})
        self.has_value = []

    def number(self, value):
        return z3.RealVal(str(value))

    def div(self, a, b):
        self.has_value.append(b != 0)
        return a / b

    def pow(self, a, b):
        if not z3.is_rational_value(b) or b.as_fraction() not in (2, 3):
            raise NotImplementedError
        return z3.Product([a] * int(b.as_fraction()))

    def call(self, name, a, b=None):
        if name == "sqrt":
            root = z3.FreshReal()
            self.has_value += [root >= 0, root * root == a]
            return root
        if name not in ("abs", "min", "max"):
            raise NotImplementedError
        b = -a if b is None else b
        return z3.If(a < b, a, b) if name == "min" else z3.If(a < b, b, a)

    def compare(self, relation, a, b):
        return relation(a, b)


def judge_by_z3(claim, verdict):
    """Whether z3 agreed; False if it could not say."""
    reading, solver = Algebraic(), z3.Solver()
    solver.set(rlimit=200_000)
    try:
        solver.add(*map(reading, claim.assume), *([z3.Not(reading(claim.show))] if verdict == "proved" else []))
    except (NotImplementedError, KeyError):
        return False
    outcome = solver.check(*reading.has_value)
    assert outcome != z3.sat
    return outcome == z3.unsat


def judge_by_points(claim, verdict, random):
    """No sample may be a counterexample, lack a value where the claim is proved, or meet vacuous assumptions."""
    for _ in range(60):
        draw = [number(random.choice(POINTS)) for _ in range(7)]
        at = Numeric({**dict(zip("xyz", draw, strict=False)), "u": mp.matrix(draw[3:5]), "v": mp.matrix(draw[5:])})
        try:
            assumed = [at.truth(text) for text in claim.assume]
            if verdict == "vacuous":
                assert not all(assumed)
            elif False not in assumed:
                assert all(assumed) and at.truth(claim.show)
        except OverflowError:
            continue


POINTS = ["0", "1", "-1", "2", "1/2", "-1/2", "3", "-2", "1/10", "7/5", "-13/3", "1e-9", "30"]
NUMERALS = ["0", "1", "1", "2", "3", "0.5", "4", "1e-9"]
FORMS = ["({} + {})", "({} - {})", "({}*{})", "({}/{})", "({})**2", "({})**3", "(-{})", "sqrt({})", "abs({})"]
FORMS += ["min({}, {})", "max({}, {})", "({} + {})", "({}*{})"]
OTHER_FORMS = ["exp({})", "log({})", "({})**({})", "floor({})", "ceil({})", "dot(u, {}*v)", "norm(u - {}*v)"]
# Each is true under the right conditions on its terms, which the assumptions may or may not supply.
NEARLY_TRUE = ["2*{0}*{1} <= {0}**2 + {1}**2", "{0}/{0} == 1", "sqrt({0})**2 == {0}", "sqrt({0}**2) == {0}"]
NEARLY_TRUE += ["log({0}) <= {0} - 1", "exp(log({0})) == {0}", "{0}*{1} >= 0", "{0} + 1/{0} >= 2", "{0}**2 > 0"]
NEARLY_TRUE += ["log({0}*{1}) == log({0}) + log({1})", "{0}**{1} >= 0", "abs({0} + {1}) <= abs({0}) + {1}"]
NEARLY_TRUE += ["sqrt({0}*{1}) <= ({0} + {1})/2", "1 + {0} < exp({0})", "{0}*dot(u, v) <= {0}*norm(u)*norm(v)"]


def generated_claim(random):
    forms = FORMS + OTHER_FORMS * (random.random() < 0.4)

    def term(depth):
        if depth == 0 or random.random() < 0.2:
            return random.choice("xxyyz") if random.random() < 0.7 else random.choice(NUMERALS)
        return random.choice(forms).format(term(depth - 1), term(depth - 1))

    def comparison(left, right):
        return f"{term(left)} {random.choice(['<', '<=', '>', '>=', '<=', '>=', '==', '!='])} {term(right)}"

    bounds = [f"{name} {random.choice(['>', '>=', '>', '<='])} {random.choice('001')}" for name in "xyz"]
    assume = random.sample(bounds, random.randint(1, 3)) + [comparison(1, 1) for _ in range(random.randint(0, 2))]
    random.shuffle(assume)
    show = comparison(2, 2) if random.random() < 0.5 else random.choice(NEARLY_TRUE).format(term(1), term(1))
    return Written("generated", show, tuple(assume), ("u", "v"))


def run(count, seed, seconds):
    counts = Counter()
    for index in range(count):
        random = Random(f"{seed} {index}")
        claim = generated_claim(random)
        try:
            answer = check_claim(claim, seconds, proof=False)
            counts[answer.verdict] += 1
            judge_witness(claim, answer)
            if answer.verdict in ("proved", "vacuous"):
                judge_by_points(claim, answer.verdict, random)
                counts["confirmed by z3"] += judge_by_z3(claim, answer.verdict)
        except OverflowError:
            counts["witness too large for the oracle"] += 1
        except Exception as error:
            error.add_note(repr(claim))
            raise
    return counts


if __name__ == "__main__":
    print(dict(run(int(sys.argv[1]), sys.argv[2:], seconds=0.5)))

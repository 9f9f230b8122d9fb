"""The one reader of users' formulas. Text becomes kernel terms and is never evaluated as code."""

from saddlecheck.syntax.parser import parse_comparisons, parse_quantity
from saddlecheck.syntax.ranges import ranges_in
from saddlecheck.syntax.tokens import Formula, is_name, parse_name, printable, tokenize

__all__ = [
    "Formula",
    "is_name",
    "parse_comparisons",
    "parse_name",
    "parse_quantity",
    "printable",
    "ranges_in",
    "tokenize",
]

"""Split a formula into numbers, names and signs, however they were typed."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Literal, cast

from saddlecheck.errors import InputError

MAX_LENGTH = 10_000
Kind = Literal["number", "name", "sign", "raised", "end"]

_GREEK = (
    "alpha beta gamma delta eps zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma sigma tau upsilon phi "
    "chi psi omega"
)
_LETTERS = {chr(ord("α") + i): name for i, name in enumerate(_GREEK.split())}
_LETTERS |= {letter.upper(): name.capitalize() for letter, name in _LETTERS.items()}
_LETTERS |= {"ℓ": "ell", "∆": "Delta", "ɛ": "eps"}

_SPELLINGS = {
    "<=": "≤ ⩽ ≦",
    ">=": "≥ ⩾ ≧",
    "!=": "≠",
    "==": "=",
    "-": "− – ‐ ‑",
    "*": "× ∗",
    "·": "⋅ ∙ •",
    "/": "÷ ∕ ⁄",
    "^": "** ˆ",
    "‖": "∥",
    "|": "∣",
    "⟨": "〈",
    "⟩": "〉",
}
_SIGNS = {typed: sign for sign, spellings in _SPELLINGS.items() for typed in [sign, *spellings.split()]}
_SIGNS |= {sign: sign for sign in "<>+,()[]{}√⌈⌉⌊⌋"}
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_FRACTIONS = "¼½¾⅐⅑⅒⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"
_IN_NUMBERS = str.maketrans("−–⁄", "--/", "_")
_DIGITS = r"[0-9]+(?:_[0-9]+)*"
_TOKEN = re.compile(
    r"[\s\u200b\u2060\ufeff]*+"
    rf"(?:(?P<number>(?:{_DIGITS}(?:\.(?:{_DIGITS})?)?|\.{_DIGITS})(?:[eE][-+−–]?[0-9]+)?|[{_FRACTIONS}])"
    rf"|(?P<name>(?:[^\W{_RAISED}{_FRACTIONS}ˆ]|∆)+['′]*)"
    rf"|(?P<raised>[⁺⁻]?[{_RAISED}]+)"
    rf"|(?P<sign>{'|'.join(map(re.escape, sorted(_SIGNS, key=len, reverse=True)))})"
    r"|(?P<stray>.)|(?P<end>\Z))"
)


@dataclass(slots=True)
class Token:
    kind: Kind
    text: str  # in its plain spelling
    start: int
    end: int


def printable(text: str) -> str:
    """Users' text with its control characters spelt out, so that a terminal shows it and obeys none of it."""
    return "".join(c if c.isprintable() else " " if c.isspace() else ascii(c)[1:-1] for c in text)


def error_at(text: str, place: int, message: str) -> InputError:
    """The message, then the text around `place` with a caret under it."""
    before = "..." * (place > 60) + printable(text[max(0, place - 60) : place])
    after = printable(text[place : place + 40]) + "..." * (len(text) > place + 40)
    return InputError(f"{message} (column {place + 1})\n    {before}{after}\n    {' ' * len(before)}^")


def _plain_name(text: str, start: int, end: int) -> str:
    """ASCII for a name: η₀ is eta0. A Greek letter that touches another letter may be a product, so it is refused."""
    pieces = []
    for piece in text[start:end].replace("′", "'").split("_"):
        # NFKC folds subscripts, italics and variant Greek, but would also turn ℓ into l.
        piece = "".join(c if c == "ℓ" else unicodedata.normalize("NFKC", c) for c in piece)
        if piece[:1] in _LETTERS and not piece[1:].strip("0123456789'"):
            piece = _LETTERS[piece[0]] + piece[1:]
        if any(c in _LETTERS for c in piece):
            raise error_at(text, start, "this could be one name or a product: join the letters with _ or with *")
        if not piece.isascii():
            raise error_at(text, start, "a name is made of Latin or Greek letters, digits and _")
        pieces.append(piece)
    if pieces[0][:1].isdigit() or any(
        unicodedata.name(c, "").startswith(("MODIFIER", "SUPER")) for c in text[start:end]
    ):
        raise error_at(text, start, "a name starts with a letter and holds no raised letter: write a power with ^")
    return "_".join(pieces)


def tokenize(text: str) -> list[Token]:
    if len(text) > MAX_LENGTH:
        raise InputError(f"a formula has {len(text):,} characters, and the limit is {MAX_LENGTH:,}")
    tokens = []
    for match in _TOKEN.finditer(text):
        kind = match.lastgroup or ""
        plain, (start, end) = match[kind], match.span(kind)
        if kind == "sign":
            plain = _SIGNS[plain]
        elif kind == "stray":
            raise error_at(text, start, f"`{printable(plain)}` has no meaning in a formula")
        elif kind == "name":
            plain = plain if plain.isascii() else _plain_name(text, start, end)
        elif kind == "end":
            break
        else:
            plain = unicodedata.normalize("NFKC", plain).translate(_IN_NUMBERS)
        tokens.append(Token(cast(Kind, kind), plain, start, end))
    return [*tokens, Token("end", "", len(text), len(text))]


def parse_name(text: str) -> str:
    """The plain spelling of one name, such as `ell` for `ℓ`."""
    first, *rest = tokenize(text)
    if first.kind != "name" or len(rest) != 1:
        raise InputError(f"`{printable(text[:60])}` is not a name")
    return first.text


def names_in(text: str) -> dict[str, str]:
    """Each way that a name is typed in a formula, with its plain spelling. Functions are left out."""
    tokens = tokenize(text)
    pairs = zip(tokens, tokens[1:], strict=False)
    return {text[t.start : t.end]: t.text for t, after in pairs if t.kind == "name" and after.text != "("}

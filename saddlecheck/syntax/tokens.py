"""Split a formula into numbers, names and signs, however they were typed."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from saddlecheck.errors import InputError

MAX_LENGTH = 10_000
END, RAISED = "", "↑"  # the word after the last, and the mark that turns 2 into the word for ²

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
_NUMBER = re.compile(rf"(?:{_DIGITS}(?:\.(?:{_DIGITS})?)?|\.{_DIGITS})(?:[eE][-+−–]?[0-9]+)?|[{_FRACTIONS}]")
_NAME = re.compile(rf"(?:[^\W{_RAISED}{_FRACTIONS}ˆ]|∆)+['′]*")
_EXPONENT = re.compile(rf"[⁺⁻]?[{_RAISED}]+")
_LONG_SIGNS = "|".join(re.escape(sign) for sign in _SIGNS if len(sign) > 1)
_TOKEN = re.compile(rf"{_NUMBER.pattern}|{_NAME.pattern}|{_EXPONENT.pattern}|{_LONG_SIGNS}|[^\s\u200b\u2060\ufeff]")


def printable(text: str) -> str:
    """Users' text with its control characters spelt out, so that a terminal shows it and obeys none of it."""
    return "".join(c if c.isprintable() else " " if c.isspace() else ascii(c)[1:-1] for c in text)


def is_name(word: str) -> bool:
    return word[:1].isidentifier()


def is_number(word: str) -> bool:
    return word[:1].isdigit() or word[:1] == "."


def _plain_name(typed: str) -> str:
    """ASCII for a name: η₀ is eta0. A Greek letter that touches another letter may be a product, so it is refused."""
    pieces = []
    for piece in typed.replace("′", "'").split("_"):
        # NFKC folds subscripts, italics and variant Greek, but would also turn ℓ into l.
        piece = "".join(c if c == "ℓ" else unicodedata.normalize("NFKC", c) for c in piece)
        if piece[:1] in _LETTERS and not piece[1:].strip("0123456789'"):
            piece = _LETTERS[piece[0]] + piece[1:]
        if any(c in _LETTERS for c in piece):
            raise InputError("this could be one name or a product: join the letters with _ or with *")
        if not re.fullmatch(r"[A-Za-z0-9_']*", piece):
            raise InputError("a name is made of Latin or Greek letters, digits and _")
        pieces.append(piece)
    if pieces[0][:1].isdigit() or any(unicodedata.name(c, "").startswith(("MODIFIER", "SUPER")) for c in typed):
        raise InputError("a name starts with a letter and holds no raised letter: write a power with ^")
    return "_".join(pieces)


@lru_cache(maxsize=4096)
def _plain(typed: str) -> str:
    if typed in _SIGNS:
        return _SIGNS[typed]
    if (is_plain_number := _NUMBER.match(typed)) or _EXPONENT.match(typed):
        return RAISED * (not is_plain_number) + unicodedata.normalize("NFKC", typed).translate(_IN_NUMBERS)
    if not _NAME.match(typed):
        raise InputError(f"`{printable(typed)}` has no meaning in a formula")
    return typed if typed.isascii() else _plain_name(typed)


class Formula(NamedTuple):
    """`words` are the numbers, names and signs of the text in their plain spellings, and then END."""

    text: str
    words: list[str]

    def span(self, index: int) -> tuple[int, int]:
        return [*[match.span() for match in _TOKEN.finditer(self.text)], (len(self.text),) * 2][index]

    def error_at(self, index: int, message: str) -> InputError:
        """The message, then the text around this word with a caret under it."""
        text, (place, _) = self.text, self.span(index)
        before = "..." * (place > 60) + printable(text[max(0, place - 60) : place])
        after = printable(text[place : place + 40]) + "..." * (len(text) > place + 40)
        return InputError(f"{message} (column {place + 1})\n    {before}{after}\n    {' ' * len(before)}^")

    def names(self) -> dict[str, str]:
        """Each way that a name is typed, with its plain spelling. Functions are left out."""
        rows = zip(_TOKEN.findall(self.text), self.words, self.words[1:], strict=False)
        return {typed: word for typed, word, after in rows if is_name(word) and after != "("}


def tokenize(text: str) -> Formula:
    if len(text) > MAX_LENGTH:
        raise InputError(f"a formula has {len(text):,} characters, and the limit is {MAX_LENGTH:,}")
    formula = Formula(text, [])
    try:
        for typed in _TOKEN.findall(text):
            formula.words.append(_plain(typed))
    except InputError as error:
        raise formula.error_at(len(formula.words), str(error)) from None
    formula.words.append(END)
    return formula


def parse_name(text: str) -> str:
    """The plain spelling of one name, such as `ell` for `ℓ`."""
    first, *rest = tokenize(text).words
    if not is_name(first) or len(rest) != 1:
        raise InputError(f"`{printable(text[:60])}` is not a name")
    return first

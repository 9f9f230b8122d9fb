"""The signs that assumptions such as `x > 0` and `mu <= L` give to names, read before any term is built.

Such a name becomes a positive or nonnegative variable, as in a lemma, and the kernel sees its sign at once.
"""

from collections.abc import Iterable, Iterator

from saddlecheck.syntax.tokens import END, Formula, is_name, is_number
from symbolic.kernel.terms import Sort

_INEQUALITIES = {"<", "<=", ">", ">="}
_EDGES = {END, "and", "==", "!=", *_INEQUALITIES}  # what a whole side of a comparison lies between


def _links(formula: Formula) -> Iterator[tuple[str, bool, str]]:
    """Each inequality between two single words: the lower, whether it is strict, and the upper."""
    words = [END, END, *formula.words, END]
    for at in [at for at, word in enumerate(words) if word in _INEQUALITIES]:
        before, left, relation, right, after = words[at - 2 : at + 3]
        if before in _EDGES and after in _EDGES:
            yield (left, relation == "<", right) if relation[0] == "<" else (right, relation == ">", left)


def _range_of_number(word: str) -> Sort:
    return Sort.POS if word.lower().partition("e")[0].strip("0.") else Sort.NONNEG


def ranges_in(assumptions: Iterable[Formula]) -> dict[str, Sort]:
    links = [link for formula in assumptions for link in _links(formula) if is_name(link[2])]
    found: dict[str, Sort] = {}
    for low, is_strict, name in links * 2:  # twice, for `L >= mu` before `mu > 0`
        below = _range_of_number(low) if is_number(low) else found.get(low)
        if below is not None and found.get(name) is not Sort.POS:
            found[name] = Sort.POS if is_strict else below
    return found

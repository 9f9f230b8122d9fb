"""The one automatic prover. It searches freely, and its every answer is a theorem that the kernel made."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from enum import IntEnum

from symbolic.kernel.rules import Theorem, combine
from symbolic.kernel.terms import KernelError, Sort, Term, unfold
from symbolic.printing import Notation
from symbolic.search.direct import direct_proof
from symbolic.search.simplify.opaque import has_opaque, prove_in_arithmetic
from symbolic.search.strategy import solve
from symbolic.search.task import OutOfBudget, Search, Stuck, Task


class Effort(IntEnum):
    """How hard to try. Each level is a fixed number of steps, so only a deadline makes a search depend on the clock."""

    QUICK = 0
    NORMAL = 1
    FULL = 2


_STEPS = {Effort.QUICK: 60, Effort.NORMAL: 600, Effort.FULL: 50_000}
_DEPTHS = {Effort.QUICK: (2,), Effort.NORMAL: (2, 4), Effort.FULL: (2, 3, 4, 6, 9)}


class NotProved(Exception):
    """The search found no proof. That says nothing about the truth of the claim."""

    def __init__(self, goal: Term, open_case: Sequence[Term], tried: Sequence[str]) -> None:
        super().__init__(goal, open_case, tried)
        self.goal = goal
        self.open_case = open_case  # formulas that together were not refuted, perhaps in changed variables
        self.tried = tried

    def __str__(self) -> str:
        notation = Notation(self.goal, *self.open_case)
        lines = [f"no proof of {notation.text(self.goal)}", f"tried: {', '.join(self.tried)}"]
        return "\n  ".join([*lines, *[f"left open: {notation.text(part)}" for part in self.open_case]])


def _search_goes_first(formulas: Sequence[Term], deadline: float | None) -> bool:
    """In plain arithmetic, adding up the facts seldom helps until signs are known, and can use up a deadline."""
    if any(map(has_opaque, formulas)):
        return False
    return deadline is not None or {v.range for formula in formulas for v in formula.free} <= {Sort.REAL, Sort.VEC}


def _directly(goal: Term, facts: Sequence[Theorem], search: Search) -> Theorem:
    if unfold(goal).op == "eq" and unfold(goal).args[0].sort is not Sort.REAL:
        with suppress(KernelError):
            return combine(goal, [])
    search.check_deadline()
    search.tried["linear combination"] = None
    try:
        return direct_proof(goal, facts, search.check_deadline)
    except Stuck as stuck:
        search.left_open = search.left_open or stuck.args
        raise


def _by_search(goal: Term, facts: Sequence[Theorem], search: Search) -> Theorem:
    return Task(goal, (), search).prove(goal, facts, by=prove_in_arithmetic)


def prove(
    goal: Term,
    facts: Sequence[Theorem] = (),
    *,
    effort: Effort = Effort.NORMAL,
    deadline: float | None = None,
    give_up: Callable[[], bool] | None = None,
) -> Theorem:
    """A theorem whose claim is `goal`, with no hypotheses beyond those of `facts`. Raises NotProved.

    `deadline` is a reading of `time.monotonic`. `give_up` is asked now and then, once the easy ways have failed, so
    that a caller can look for a counterexample meanwhile.
    """
    search = Search(solve, _STEPS[effort], deadline, _DEPTHS[effort], give_up)
    routes = [_directly, _by_search]
    if _search_goes_first([goal, *[fact.claim for fact in facts]], deadline):
        routes = [_by_search] if effort is Effort.QUICK else routes[::-1]
    for route in routes:
        try:
            return route(goal, facts, search)
        except (Stuck, OutOfBudget):
            pass
        except (KernelError, RecursionError) as error:
            search.tried[f"stopped: {error}"] = None
    raise NotProved(goal, search.left_open, ["simplification", *search.tried])

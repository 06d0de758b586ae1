"""Results that were stated with no data, and what follows from them."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from regreport.formula import Node
from regreport.records import read_only


class Quantity(NamedTuple):
    """Something that can be stated or derived, such as n, b of model column 1, or the sd of a variable."""

    name: str
    of: int | str | None = None  # A model column's position, or a variable's text.


@read_only()
class Rule:
    """How one quantity follows from others. `pattern` is LaTeX, in which #0, #1 and so on stand for the inputs."""

    target: Quantity
    inputs: tuple[Quantity, ...]
    pattern: str
    compute: Callable[..., float]


@read_only(eq=False)
class Statement:
    typed: Mapping[Quantity, str]  # Each stated number, with the digits that it was given.
    values: Mapping[Quantity, float]  # All that is stated or derived.
    steps: Sequence[Rule]  # In the order in which they were used.
    variables: Mapping[str, Node]
    # For each part of the write-up that is left out, the fewest facts that would supply it. None if only data would.
    gaps: Mapping[str, Sequence[Quantity] | None]

    def steps_to(self, *targets: Quantity) -> list[Rule]:
        """Return the steps that lead from the stated facts to these quantities."""
        wanted = set(targets)
        for step in reversed(self.steps):
            wanted.update(step.inputs if step.target in wanted else ())
        return [step for step in self.steps if step.target in wanted]

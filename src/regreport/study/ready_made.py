"""Finds the formula's columns that were made from others, such as expersq and lwage.

Names choose which columns to read and compare, so that a big or wide file costs nothing. Values alone decide.
"""

import re
from collections.abc import Callable, Collection, Iterator, Mapping

import numpy as np

from regreport.columns import Array, Column
from regreport.formula import Formula, Node
from regreport.formula.functions import ARITHMETIC
from regreport.formula.shapes import expanded
from regreport.models.recipes import find_recipe
from regreport.numerics.positions import scattered
from regreport.reading import Table

MOST_COMPARED = 30  # Up to this many of the model's columns are compared with one another, whatever their names.
MOST_READ = 3  # The columns outside the model that one name may lead to.
SMALL_FILE = 50_000  # With no more cells than this, a logarithm's parent is found whatever its name.
_STARTS = ("log10", "log2", "logof", "log", "ln", "lg", "l", "sqrt", "root", "sq")
_ENDS = re.compile(r"(?:log10|log2|log|ln|sqrt|root|sq(?:uared?|r|d)?|cu(?:bed?|b)?|(?<!\d)[234])(?:10+)?$")
_PROBES = 12
_POWERS = (2.0, 3.0, 4.0)


def find_ready_made(
    formula: Formula, keep: Array, table: Table, read: Callable[[str], Column | None]
) -> dict[str, Node]:
    """Return the recipe of each such column, in the rows to keep. `read` gives a column of the file, if it can."""
    inside = {name: column for name in formula.columns if (column := read(name))}
    gaps = ~keep | np.any([np.isnan(column.values) for column in inside.values()], axis=0)
    rows: Array | slice = ~gaps if gaps.any() else slice(None)
    inside = {name: column.take(rows) for name, column in inside.items()}
    names = table.names
    folded = {_folded(name): name for name in names}
    small = len(keep) * len(names) <= SMALL_FILE
    predictors = [name for name in formula.predictor_columns if name not in formula.response.columns]
    recipes: dict[str, Node] = {}

    # The longer name goes first, so that sqrt_x comes from x and not x from sqrt_x.
    for child in sorted(_used_in_arithmetic(formula, inside), key=len, reverse=True):
        own, values = _folded(child), inside[child].values
        named = [name for name in _named_after(own, folded, inside) if name != child]
        peers = [name for name in predictors if name in named or len(predictors) <= MOST_COMPARED]
        # In a design coded −1 and 1, any column can be the product of two others.
        if child not in predictors or (not named and (np.abs(values) == 1).all()):
            peers = []
        others = [name for name in named if name not in inside][:MOST_READ]
        roots = (0.5,) * ("sqrt" in own or "root" in own)
        powers = dict.fromkeys((*peers, *others), (*roots, *_POWERS))
        if small and (np.abs(values) < 50).all() and (values % 1).any():
            outside = [name for name in names if name not in inside and own not in _stems(_folded(name), "exp")]
            others += _in_step_with(values, np.flatnonzero(~gaps), table, outside)
        parents = {}
        for name in (*peers, *others):
            column = inside.get(name) or ((found := read(name)) and found.take(rows))
            circular = name == child or (name in recipes and child in expanded(recipes[name], recipes).columns)
            if column and column.kind != "date" and not circular:
                parents[name] = column
        if parents and (recipe := find_recipe(inside[child], parents, powers)):
            recipes[child] = recipe
            if _joins_the_sides(formula, recipes):
                del recipes[child]
    return {name: expanded(recipes[name], recipes) for name in inside if name in recipes}


def _in_step_with(values: Array, rows: Array, table: Table, names: list[str]) -> Iterator[str]:
    """Yield the columns that may rise and fall with the values in a few of these rows. Only those are read in full."""
    probes = scattered(len(rows), _PROBES)
    order = np.argsort(values[probes], kind="stable")
    rises = np.diff(values[probes][order]) > 0
    for column in table.excerpt(names, rows[probes]):
        steps = np.diff(column.values[order])[rises]
        if not (steps < 0).any() or not (steps > 0).any():
            yield column.name


def _used_in_arithmetic(formula: Formula, columns: Mapping[str, Column]) -> list[str]:
    """Return the numeric columns that stand inside no function, since one such as scale() sets its own reading."""
    trees = (formula.response, *formula.variables, *formula.offsets)
    calls = (node for tree in trees for node, _ in tree.walk() if node.kind == "call")
    wrapped = {name for node in calls if not node.is_call(*ARITHMETIC, "I", "(", "offset") for name in node.columns}
    return [name for name, column in columns.items() if column.kind == "number" and name not in wrapped]


def _joins_the_sides(formula: Formula, recipes: Mapping[str, Node]) -> bool:
    """Tell whether the recipes would make the response and a predictor out of one column."""
    right = {name for node in (*formula.variables, *formula.offsets) for name in expanded(node, recipes).columns}
    return not right.isdisjoint(set(expanded(formula.response, recipes).columns) - set(formula.predictor_columns))


def _folded(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold().replace("²", "2").replace("³", "3"))


def _stems(name: str, *starts: str) -> list[str]:
    return [name.removeprefix(start) for start in starts if name.startswith(start)]


def _named_after(child: str, folded: Mapping[str, str], inside: Collection[str]) -> Iterator[str]:
    """Yield the columns that this name points to: tenure for tenursq, and female and educ for fem_educ."""
    stems = _stems(child, *_STARTS) + [child[: end.start()] for end in _ENDS.finditer(child)]
    for cut in range(1, len(child)):
        first, second = child[:cut], child[cut:]
        if folded.get(first) in inside or folded.get(second) in inside:
            stems += [first, second, first.removesuffix("x"), second.removeprefix("x")]
    stems = list(dict.fromkeys(stems))
    yield from (folded[stem] for stem in stems if stem in folded)
    for stem in (stem for stem in stems if len(stem) >= 3 and stem not in folded):
        yield from (name for key, name in folded.items() if key.startswith(stem))

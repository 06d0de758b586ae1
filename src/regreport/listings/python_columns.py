"""The columns of a design matrix, written out in Python."""

from collections.abc import Mapping, Sequence
from functools import cached_property, reduce

from regreport.columns import Column
from regreport.formula import Formula, Node
from regreport.formula.functions import arguments
from regreport.listings.python_expressions import Expr, PythonWriter, binary, literal
from regreport.listings.source_text import bracketed
from regreport.records import read_only
from regreport.results.models import ModelColumn


def response_of(formula: Formula, write: PythonWriter) -> Expr:
    """Return the left side of the formula, less its offsets."""
    return reduce(lambda y, node: binary(y, "-", write(node)), formula.offsets, write.numeric(formula.response))


@read_only()
class ColumnWriter:
    write: PythonWriter
    variables: Sequence[Node]
    values: Mapping[str, Column]

    def __call__(self, column: ModelColumn) -> str:
        factors = [self._columns[node.text][index or 0] for node, index in column.parts] or [literal(1)]
        return reduce(lambda a, b: binary(a, "*", b), factors).text

    def preparation(self) -> list[str]:
        """Return the lines that must run before any column is used."""
        return [
            bracketed(f"{name} = poly(", self.write.poly_arguments(node), ")", "    ")
            for name, node in self._polynomials.values()
        ]

    @cached_property
    def _polynomials(self) -> dict[str, tuple[str, Node]]:
        """Return each orthogonal poly(), with its name in the listing."""
        nodes = [node.core for node in self.variables]
        orthogonal = [node for node in nodes if node.is_call("poly") and node.text in self.write.scope.learned]
        return {node.text: (f"poly{i}", node) for i, node in enumerate(orthogonal, 1)}

    @cached_property
    def _columns(self) -> dict[str, list[Expr]]:
        return {node.text: self._columns_of(node) for node in self.variables}

    def _columns_of(self, node: Node) -> list[Expr]:
        value = self.values[node.text]
        if value.is_factor:
            indicators = self.write.indicators(node)
            return [indicators[level] for level in value.levels]
        if value.values.ndim == 1:
            return [self.write(node)]
        degrees = range(1, value.values.shape[1] + 1)
        if node.core.text in self._polynomials:
            return [Expr(f"{self._polynomials[node.core.text][0]}[{degree}]") for degree in degrees]
        x = self.write.numeric(arguments(node.core)["x"])
        return [x, *(binary(x, "^", Expr(f"{degree}.0")) for degree in degrees[1:])]

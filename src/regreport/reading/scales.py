"""Decides where a column with a label for every value, such as a 1 to 5 scale, is used as its stored codes."""

from collections.abc import Iterator, Sequence

from regreport.columns import typeable
from regreport.formula import Formula, Node
from regreport.formula.functions import FACTOR_MAKERS
from regreport.reading.table import Table

_TAKE_CATEGORIES = (*FACTOR_MAKERS, "is.na", "==", "!=", "%in%", "I", "(")


def use_codes_in_condition(table: Table, condition: Node) -> None:
    """Make the table give the codes of the labelled columns that `condition` calculates with."""
    table.used_as_numbers = set(_operands(condition))


def use_codes_in_formulas(table: Table, formulas: Sequence[Formula]) -> None:
    """Make the table give the codes of the labelled columns that are a response or are calculated with."""
    responses = [formula.response.core for formula in formulas]
    variables = [node.core for formula in formulas for node in (*formula.variables, *formula.offsets)]
    names = {name for node in (*responses, *variables) for name in _operands(node)}
    # A response with two labels, such as No and Yes, is not a scale.
    names |= {node.head for node in responses if node.kind == "name" and table.count_value_labels(node.head) > 2}
    for node in variables:
        if node.kind == "name" and node.head in names and table.count_value_labels(node.head):
            name = typeable(node.head, table.names)
            raise node.place.error(
                f"'{node.head}' has value labels, and is used both as numbers and as categories.",
                f"Write factor({name}) for its categories, and as.numeric({name}) for its codes.",
            )
    table.used_as_numbers = names


def _operands(expression: Node) -> Iterator[str]:
    """Yield the columns that stand where only a number will do."""
    for node, _ in expression.walk():
        if not node.is_call(*_TAKE_CATEGORIES):
            yield from (arg.core.head for arg in node.args if arg.core.kind == "name")

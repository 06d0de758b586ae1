"""Finds the coefficient that a user names in a hypothesis."""

import re
import unicodedata
from collections import defaultdict

from regreport.columns import typeable
from regreport.errors import RegreportError, closest, listing
from regreport.formula.restrictions import Names
from regreport.formula.syntax import Place
from regreport.models.interface import Model


def _loosely(text: str) -> str:
    """Return a name without its case, spaces, underscores and quotation marks."""
    return re.sub(r"""[\s_`'"“”‘’]""", "", unicodedata.normalize("NFKC", text).casefold())


def coefficient_names(model: Model) -> Names:
    """Accept each coefficient's own name or, failing that, a loose spelling of it, `intercept` or a line's `slope`."""
    exact, loose = defaultdict(set), defaultdict(set)
    for j, column in enumerate(model.design.columns):
        exact[column.name].add(j)
        typed = re.sub(r"`([^`]+)`", lambda name: typeable(name[1]), column.name)
        for name in (column.name, typed):
            loose[_loosely(name)].add(j)
            if len(column.parts) > 1:
                loose[_loosely(":".join(reversed(name.split(":"))))].add(j)
    if model.formula.intercept:
        loose.setdefault("intercept", {0})
    if model.kind == "simple":
        loose.setdefault("slope", {len(model.design.columns) - 1})

    def find(place: Place) -> int | None:
        text = place.source[place.start : place.end]
        found = exact.get(text) or loose.get(_loosely(text)) or set()
        if len(found) > 1:
            meanings = listing([repr(model.design.names[j]) for j in sorted(found)])
            raise place.error(f"'{text}' could mean {meanings}.", "Type it exactly, or rename a column.")
        return min(found, default=None)

    return Names(find, lambda place: _unknown(model, place), max(map(len, exact)))


def _unknown(model: Model, place: Place) -> RegreportError:
    text, names = place.source[place.start : place.end], model.design.names
    for term, columns in zip(model.formula.terms, model.term_columns, strict=True):
        own, value = [names[j] for j in columns], model.design.value(term.variables[0])
        if own and _loosely(text) == _loosely(term.label):
            example = ", ".join(f"{name} = 0" for name in own[:3]) + ", ..." * (len(own) > 3)
            return place.error(f"{text} is a term, not one coefficient.", f'To test all of it: --test "{example}"')
        if own and value.is_factor and _loosely(text) == _loosely(term.label + value.levels[0]):
            return place.error(
                f"{value.levels[0]} is the reference level, so it has no coefficient.",
                f'The others are differences from it, so write 0 in its place, as in --test "{own[0]} = 0".',
            )
    guess = closest(text, names)
    advice = f"Did you mean '{guess}'?" if guess else f"The coefficients are {listing(names, 20)}."
    return place.error(f"the model has no coefficient named '{text}'.", advice)

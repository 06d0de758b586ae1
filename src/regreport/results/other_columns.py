"""What the search of the columns that a model leaves out found."""

from dataclasses import replace
from typing import Literal

from regreport.columns import Array, Column
from regreport.records import read_only
from regreport.results.checks import Remedy
from regreport.results.estimates import Estimate

Role = Literal["repeats", "order", "changes_conclusion"]


@read_only(eq=False)
class Repeats:
    """Holds a column whose values mark the rows that belong together, such as those of one subject."""

    column: Column
    groups: Array  # Each row's group, from 0. A row with no value is a group of its own.
    # named: its name says that it identifies units; designed: its layout does; category: it may be only a category.
    kind: Literal["named", "designed", "category"]
    looks: float = 1.0  # The factor by which its p-value is raised to allow for the search.

    def take(self, keep: Array) -> "Repeats":
        return replace(self, column=self.column.take(keep), groups=self.groups[keep])


@read_only(eq=False)
class Timeline:
    """Holds a column that puts the rows in order of time."""

    column: Column
    places: Array  # Each row's place in the order, or NaN.
    finer: tuple[Column, ...] = ()  # The columns that order the rows within one of its values, as month does for year.
    within: Column | None = None  # The factor whose levels each have a series of their own.
    looks: float = 1.0
    numbers_rows: bool = False  # It may only count the file's rows, and so says no more than their order does.

    def take(self, keep: Array) -> "Timeline":
        return replace(self, column=self.column.take(keep), places=self.places[keep])


@read_only(eq=False)
class ChangedConclusion:
    """Holds one coefficient without and with another column in the model, on the rows that have that column."""

    column: Column  # On the rows of the fit.
    coefficient: int  # Its position among the model's columns.
    before: Estimate
    after: Estimate
    # reverses: it is clear, with the other sign; appears: it is clear only now; vanishes: it is small and unclear;
    # shrinks: it is still clear, and a small part of what it was.
    outcome: Literal["reverses", "appears", "vanishes", "shrinks"]
    rows: int
    as_groups: bool  # The column entered as groups, not as a number.
    in_every_group: bool  # Each group's own estimate has the sign of `after`.
    clears: str | None = None  # The main concern, if the check of it finds nothing once the column is in the model.


@read_only(eq=False)
class OtherColumns:
    dependence: Repeats | Timeline | None = None
    changed: ChangedConclusion | None = None

    @property
    def roles(self) -> list[tuple[Column, Role]]:
        found: list[tuple[Column, Role]] = []
        if self.dependence:
            found.append((self.dependence.column, "repeats" if isinstance(self.dependence, Repeats) else "order"))
        if self.changed:
            found.append((self.changed.column, "changes_conclusion"))
        return found


@read_only(eq=False, kw_only=True)
class RepeatsRemedy(Remedy):
    """Offers the column of repeats as a block, in a new formula, or else as the clusters of the standard errors."""

    column: Column
    few_clusters: bool
    coefficient: int | None  # The model column of most interest.
    before: Estimate | None
    after: Estimate | None

    @property
    def offered(self) -> bool:
        return True

"""Finds a column, such as a subject or a firm, by which the residuals cluster."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from regreport.checks import column_names
from regreport.checks.check import CLEAR
from regreport.checks.clustering import Clustering, clustering
from regreport.checks.derived import is_cut_of
from regreport.checks.residuals import Residuals
from regreport.columns import Array, Column
from regreport.models.least_squares import Fit
from regreport.models.linear import LinearModel
from regreport.results.checks import Status
from regreport.results.other_columns import Repeats

WORTH_NAMING = 0.02  # The p-value, after allowing for the search, from which a column is named with a caution.
# By the kind of column: the fewest groups, the least correlation within them, and the factor on its p-value.
FEWEST_GROUPS = {"named": 3, "designed": 5, "category": 10}
CORRELATION = {"named": 0.1, "designed": 0.2, "category": 0.4}
LOOKS = {"named": 1.5, "designed": 16, "category": 16}
DESIGN_EFFECT = 2.0  # In large named groups a smaller correlation counts, if it multiplies a mean's variance by this.
SLIGHT_EFFECT = 1.2  # Below this, as where few rows have a partner, the standard errors are off by under a tenth.
MANY_GROUPS = 15
SMALL_GROUPS = 5  # Rows, on average.
EVEN_SIZES, EVEN_SMALL_SIZES = 0.25, 0.5  # The SD of the groups' sizes over their mean.
FEWEST_IN_A_LIST = 10


def judge_repeats(repeats: Repeats, found: Clustering | None) -> Status:
    if found is None:
        return "ok"
    p_value, named = found.p_value * repeats.looks, repeats.kind == "named"
    inflation = 1 + (found.rows_in_each - 1) * found.correlation
    matters = named and found.groups >= MANY_GROUPS and inflation >= DESIGN_EFFECT
    if p_value >= WORTH_NAMING or not (matters or found.correlation >= CORRELATION[repeats.kind]):
        return "ok"
    return "problem" if p_value < CLEAR and repeats.kind != "category" and inflation >= SLIGHT_EFFECT else "caution"


def find_repeats(model: LinearModel, columns: Sequence[Column], times: Sequence[Column]) -> Repeats | None:
    """Return the column by which the residuals cluster most clearly, and a named one before any other."""
    candidates = [repeats for column in columns if (repeats := _as_repeats(model, column, times))]
    measures = [*(column for column in columns if column not in times), *model.sample.columns.values()]
    candidates = [repeats for repeats in candidates if not _numbers_sorted_lists(repeats.column, measures)]
    tried, ranked, residuals = Counter(LOOKS[candidate.kind] for candidate in candidates), [], Residuals(model)
    for candidate in candidates:
        repeats = replace(candidate, looks=LOOKS[candidate.kind] * tried[LOOKS[candidate.kind]])
        found = clustering(residuals, repeats.groups)
        if found and (status := judge_repeats(repeats, found)) != "ok":
            ranked.append(((status != "problem", repeats.kind != "named", found.p_value, -found.correlation), repeats))
    return min(ranked, key=lambda pair: pair[0])[1] if ranked else None


def _as_repeats(model: LinearModel, column: Column, times: Sequence[Column]) -> Repeats | None:
    """Return the column's groups, if its name or layout suggests units that have several rows each."""
    known, name = ~np.isnan(column.values), column.name
    values, is_number = column.values[known], column.kind == "number"
    if column in times or column_names.names_a_treatment(name) or (is_number and (values != np.round(values)).any()):
        return None
    distinct, codes, sizes = np.unique(values, return_inverse=True, return_counts=True)
    is_unit = column_names.names_a_unit(name)
    counts_within_units = (
        is_number and (np.diff(sizes) <= 0).all() and sizes[0] >= 3 * sizes[-1] and sizes[0] > len(sizes)
    )
    if counts_within_units or sizes[sizes > 1].sum() < (0.2 if is_unit else 0.7) * len(known):
        return None
    groups = np.empty(len(known), np.intp)
    groups[known], groups[~known] = codes, len(sizes) + np.arange(np.count_nonzero(~known))
    count = round(sizes.sum() ** 2 / (sizes @ sizes))  # One large group with a few small ones counts as few.
    # Units are often numbered 1, 2, 3 in the order in which the file lists them.
    numbered = count >= MANY_GROUPS and distinct[-1] == len(distinct) and (np.diff(values) >= 0).all() and is_number
    if is_unit or (column_names.may_name_a_unit(name) and count >= MANY_GROUPS):
        repeats = Repeats(column, groups, "named")
    elif numbered or _is_designed(column, groups, sizes, times):
        repeats = Repeats(column, groups, "designed")
    elif not is_number:
        repeats = Repeats(column, groups, "category")
    else:
        return None
    if count < FEWEST_GROUPS[repeats.kind] or (not is_unit and _restates_the_model(model, groups)):
        return None
    return None if is_number and not (is_unit or numbered) and _acts_as_amount(model.fit, groups) else repeats


def _numbers_sorted_lists(column: Column, measures: Sequence[Column]) -> bool:
    """Tell whether the column counts 1, 2, 3 down each of several lists that were each sorted by a measurement."""
    steps = np.diff(column.values)
    counting, restarts = steps == 1, steps < 0
    lists = np.count_nonzero(restarts) + 1
    if column.kind != "number" or not (counting | restarts).all() or len(steps) + 1 < FEWEST_IN_A_LIST * lists:
        return False
    order = np.argsort(column.values, kind="stable")
    same_number = np.diff(column.values[order]) == 0
    for values in (measure.values for measure in measures if measure.kind == "number"):
        moves = np.diff(values)
        moves = moves * np.sign(np.nansum(moves[counting]))
        in_order = (moves[counting] >= 0).all() and np.mean(moves[counting] > 0) >= 0.2 and (moves[restarts] < 0).all()
        # Real units may be listed in order of a trait, but then each keeps its value, or gains the same as it ages.
        if in_order and len(np.unique(np.diff(values[order])[same_number].round(9))) > lists:
            return True
    return False


def _is_designed(column: Column, groups: Array, sizes: Array, times: Sequence[Column]) -> bool:
    """Tell whether the groups form a panel, are many and small, have labels such as S01, or are of about one size."""
    if any(_is_panel(groups, time.values) for time in times):
        return True
    if column.is_factor and len(sizes) >= 2 * MANY_GROUPS and sizes.mean() <= SMALL_GROUPS:
        return bool(sizes.std() <= EVEN_SMALL_SIZES * sizes.mean())  # Makers and publishers are far more uneven.
    many = len(sizes) >= FEWEST_GROUPS["category"]
    if many and column.levels and all(re.fullmatch(r"[^\W\d]+[ _-]?\d+", level) for level in column.levels):
        return True
    # A few groups are more likely treatments if their labels are words, and a rating if they are uneven numbers.
    coded = all(len(level) <= 4 for level in column.levels) if column.is_factor else not np.ptp(sizes)
    coded = coded or column_names.may_name_a_unit(column.name)
    return bool((len(sizes) >= MANY_GROUPS or coded) and sizes.std() <= EVEN_SIZES * sizes.mean())


def _is_panel(groups: Array, time: Array) -> bool:
    """Tell whether the groups share their times, and none has a time twice."""
    distinct, codes = np.unique(time, return_inverse=True)
    cells = len(distinct) * (groups.max() + 1)
    return bool(cells <= 3 * len(time) and len(np.unique(groups * len(distinct) + codes)) == len(time))


def _restates_the_model(model: LinearModel, groups: Array) -> bool:
    """Tell whether the groups are ranges of the response or a predictor, or just the cells of the design."""
    values = [value.values for value in model.design.values.values() if value.values.ndim == 1]
    count = groups.max() + 1
    cells = np.unique(np.round(model.fit.basis @ np.cos(np.arange(model.fit.rank)), 11), return_inverse=True)[1]
    if cells.max() + 1 == count == len(np.unique(cells * count + groups)):
        return True
    # A predictor that is constant within groups is a trait of the unit, and no sign of a cut.
    return any(len(np.unique(v)) > count and is_cut_of(groups, v) for v in values)


def _acts_as_amount(fit: Fit, groups: Array) -> bool:
    """Tell whether the groups' mean residuals follow their numbers, as they would for a dose or years of school."""
    sizes = np.bincount(groups)
    means = np.bincount(groups, fit.weighted_residuals) / sizes
    root, position = np.sqrt(sizes), np.linspace(-1, 1, len(sizes))
    trend = np.vander(position, 3 if len(sizes) >= 8 else 2) * root[:, None]
    fitted = trend @ np.linalg.lstsq(trend, means * root, rcond=None)[0]
    return bool(fitted @ fitted > 0.7 * (sizes @ means**2))

"""Every table that an outline can ask for, by name. One that does not apply to the model is None."""

from collections.abc import Callable

from regreport.document.blocks import TableBlock
from regreport.document.tables import (
    checks,
    comparison,
    estimates,
    exploration,
    extras,
    fit,
    resampling,
    selection,
    variables,
)
from regreport.wording.context import Wording

TABLES: dict[str, Callable[[Wording], TableBlock | None]] = {
    "stated": variables.stated,
    "variables": variables.numeric_variables,
    "levels": variables.factor_levels,
    "cells_or_levels": extras.cells_or_levels,
    "bivariate": variables.bivariate,
    "groups": variables.groups,
    "summaries": exploration.summaries,
    "correlations": exploration.correlations,
    "cell_means": extras.cell_means,
    "partial_correlations": extras.partial_correlations,
    "effect_sizes": extras.effect_sizes,
    "coefficients": estimates.coefficients,
    "output": estimates.output,
    "differences": estimates.differences,
    "pairs": estimates.pairs,
    "predictions": estimates.predictions,
    "fit": fit.fit_statistics,
    "residuals": fit.residual_summary,
    "anova": fit.sequential,
    "anova_type2": fit.type_two,
    "comparison": comparison.side_by_side,
    "selection": selection.steps,
    "tests": checks.residual_tests,
    "bootstrap": resampling.bootstrap,
    "permutation": resampling.permutation,
    "vif": checks.inflation,
    "unusual": checks.unusual_rows,
    "unusual_values": checks.unusual_values,
    "refit": checks.refit,
}

"""The rows used, with what the fit says about each."""

from typing import TYPE_CHECKING

import numpy as np

from regreport.study.results import Study

if TYPE_CHECKING:
    import pandas as pd


def augmented(study: Study) -> "pd.DataFrame":
    import pandas as pd

    model, measures = study.model, study.diagnosis.measures
    added = {
        ".row": model.sample.rows + 1,
        ".fitted": model.fitted,
        ".resid": model.fit.residuals,
        ".hat": measures.leverage,
        ".sigma": measures.sigma,
        ".cooksd": measures.cooks_distance,
        ".std.resid": measures.standardized,
        ".stud.resid": measures.studentized,
        ".dffits": measures.dffits,
    }
    data = study.table.frame(model.sample.rows, model.formula.columns)
    # A file that was augmented before has these names already. Its own columns keep them; the new ones get a dot more.
    while not added.keys().isdisjoint(data.columns):
        added = {f".{name}": values for name, values in added.items()}
    return pd.concat([data, pd.DataFrame({name: np.array(values) for name, values in added.items()})], axis="columns")

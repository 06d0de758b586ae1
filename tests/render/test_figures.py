"""What the figures show, before they are drawn."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from regreport.figures.catalogue import build_figure
from regreport.options import Options
from regreport.reading import read_table
from regreport.study.results import Study
from regreport.wording.context import Wording


@pytest.mark.parametrize(
    ("right_side", "columns", "name"),
    [("g * k", ["g", "k", "gk"], "main"), ("x + g", ["x", "g"], "main"), ("g + k + x", ["g", "k", "x"], "predictions")],
)
def test_an_interval_that_passes_the_edge_of_a_root_is_drawn_from_zero(right_side, columns, name):
    g, k, x = np.tile([0, 1], 8), np.repeat([0, 1], 8), np.tile([1, 1, 3, 3, 3, 1, 1, 1], 2)
    root = 0.3 + 4 * g + np.tile([-0.3, 2, -0.3, -2, 0.9, 1, -0.3, -1], 2)
    data = pd.DataFrame({"y": root**2, "g": np.array(["a", "b"])[g], "k": np.array(["p", "q"])[k], "x": x})
    # By least squares, at the first levels and x = 1, which is both its minimum and its median.
    terms = {"g": g, "k": k, "gk": g * k, "x": x - 1}
    design = np.column_stack([np.ones(16), *(terms[column] for column in columns)])
    (mean, *_), (sse,), rank, _ = np.linalg.lstsq(design, root, rcond=None)
    margin = stats.t.ppf(0.975, 16 - rank) * np.sqrt(sse / (16 - rank) * np.linalg.inv(design.T @ design)[0, 0])
    assert mean < margin

    options = Options().updated({"formula": f"sqrt(y) ~ {right_side}"})
    heights = build_figure(name, Wording(Study(read_table(data, options), options))).plots[0].layers[0].y
    assert heights[0] == pytest.approx(0)
    assert np.isclose(heights, (mean + margin) ** 2).any()

"""Runs the appendix's Python listing, for the tests and for benchmarks/against_r.py."""

import runpy
from contextlib import chdir, redirect_stdout
from io import StringIO

import numpy as np

from regreport.reading import csv_bytes
from regreport.wording.listings import augmented_name, python_code, reads_augmented


def write_rows(study, folder):
    if reads_augmented(study):
        (folder / augmented_name(study)).write_bytes(csv_bytes(study.table.frame(study.model.sample.rows)))


def python_intervals(study, folder):
    """Each estimate with its interval, as the listing finds them."""
    (folder / "listing.py").write_text(python_code(study), encoding="utf-8")
    with chdir(folder), redirect_stdout(StringIO()):
        found = runpy.run_path("listing.py")
    result = found.get("coefficients") or found["model"].t_test(np.eye(len(found["model"].params)))
    return np.column_stack([result.effect, result.conf_int(1 - study.options.level)])


def listing_error(study, intervals):
    """The largest difference from the fit's estimates and intervals, relative to their size, in any order of rows."""
    ours = study.model.coefficients
    expected = np.column_stack([ours.value, ours.low, ours.high])[study.model.fit.kept]
    if np.shape(intervals) != expected.shape:
        return np.inf
    differences = abs(expected[:, None] - np.asarray(intervals)).max(axis=2) / abs(expected).max(axis=1, keepdims=True)
    return max(differences.min(axis=0).max(), differences.min(axis=1).max())

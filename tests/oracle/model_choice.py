"""What the listings' lines for a selection or a comparison arrive at: the SSE of each model that they end with."""

import runpy
from contextlib import chdir, redirect_stdout
from io import StringIO

from oracle.listings import python_code

R_OUTCOME = """
outcome <- function(scope = new.env()) {
  capture.output(source("listing.R", local = scope, encoding = "UTF-8"))
  unname(lapply(mget(ls(scope, pattern = "^(chosen|model[0-9]*)$"), scope), deviance))
}
"""


def outcome_of(study):
    if study.selection:
        return [study.goodness.sse] * 2
    return [study.goodness.sse, *(model.goodness.sse for model in study.comparison.models)]


def python_outcome(study, folder):
    (folder / "listing.py").write_text(python_code(study), encoding="utf-8")
    with chdir(folder), redirect_stdout(StringIO()):
        found = runpy.run_path("listing.py")
    chosen = [found["fit"](found["chosen"])] if study.selection else []
    return [float(model.ssr) for model in (*chosen, *(found[name] for name in sorted(found) if name[:5] == "model"))]

"""Compares --also, --template explore and weights from an expression with R, and runs both listings for each.

    python benchmarks/descriptions_against_r.py [COUNT] [SEED]

Needs Rscript on the PATH, with car, jsonlite, lmtest and sandwich. Exits with 1 on a difference.
"""

import contextlib
import io
import json
import random
import re
import subprocess
import sys
import tempfile
import warnings
from collections import defaultdict
from pathlib import Path

import matplotlib as mpl
import numpy as np
import pandas as pd

from regreport import RegreportError, analyze

mpl.use("agg")
DATA_SETS = ("airquality", "attitude", "CO2", "esoph", "iris", "mtcars", "npk", "swiss", "ToothGrowth", "warpbreaks")
TOLERANCE = 1e-7
EXPORT = 'for (name in commandArgs(TRUE)) write.csv(get(name), paste0(name, ".csv"), row.names = FALSE)'
# The reference takes partial correlations from residuals and means from the rows, which the listings do not.
RUN = """
pdf(NULL)
reference <- function(case, data) {
  data$.w <- if (is.null(case$weights)) 1 else eval(str2lang(case$weights), data)
  model <- lm(as.formula(case$formula), data, weights = .w)
  frame <- model.frame(model); X <- model.matrix(model); y <- frame[[1]]; w <- weights(model)
  left <- function(v, j) sqrt(w) * lm.wfit(X[, -j, drop = FALSE], v, w)$residuals
  cosine <- function(a, b) sum(a * b) / sqrt(sum(a^2) * sum(b^2))
  centred <- sqrt(w) * (y - weighted.mean(y, w)); slopes <- seq_len(ncol(X))[-1]
  c(list(coefficients = unname(coef(model))), switch(case$also,
    r_interval = list(r_interval = cor.test(X[, 2], y, conf.level = case$level)$conf.int[1:2]),
    partial = list(partial = c(sapply(slopes, function(j) cosine(left(X[, j], j), left(y, j))),
                               sapply(slopes, function(j) cosine(left(X[, j], j), centred)))),
    effect_size = with(head(car::Anova(model), -1), list(effect_size = c(`Sum Sq` / sum(centred^2),
      `Sum Sq` / (`Sum Sq` + deviance(model)), (`Sum Sq` - Df * sigma(model)^2) / (sum(centred^2) + sigma(model)^2)))),
    means = list(means = sort(unlist(lapply(list(frame[2:3], frame[2], frame[3], rep(1, length(y))), function(by)
      sapply(split(seq_along(y), by, drop = TRUE), function(at) weighted.mean(y[at], w[at]))), use.names = FALSE)))))
}
for (folder in list.dirs(full.names = FALSE, recursive = FALSE)) {
  setwd(folder)
  case <- jsonlite::read_json("case.json"); data <- read.csv("data.csv", na.strings = "")
  found <- reference(case, data)
  numbers <- data[unlist(case$numbers)]
  found$summaries <- c(sapply(lapply(numbers, na.omit), function(v) c(mean(v), sd(v), quantile(v))))
  found$correlations <- c(cor(numbers, use = "pairwise.complete.obs"))
  value <- source("report.R", local = new.env())$value
  found$listing <- switch(case$also, r_interval = value$conf.int[1:2], means = sort(value), c(value))
  source("explore.R", local = scope <- new.env())
  found$explore_listing <- c(cor(scope$numbers, use = "pairwise.complete.obs"))
  jsonlite::write_json(found, "expected.json", digits = NA)
  setwd("..")
}
"""


def random_case(rng, data):
    """Return a formula and options for one of the measures."""
    numbers = [name for name in data.select_dtypes("number") if data[name].nunique() > 8]
    factors = [f"factor({name})" for name in data if data[name].nunique() <= 6]
    y, also = rng.choice(numbers), rng.choice(["r_interval", "partial", "effect_size", "means"])
    others = [rng.choice(["{}", "{}", "sqrt({})"]).format(name) for name in numbers if name != y]
    pool = {"r_interval": others, "means": factors}.get(also, others + factors)
    terms = rng.sample(pool, min(len(pool), {"r_interval": 1, "means": 2}.get(also, rng.randint(2, 3))))
    right = rng.choice(["{}", "{}", "({})^2"] if len(terms) > 1 else ["{}"]).format(" + ".join(terms) or "1")
    options = {"also": also, "level": rng.choice([0.9, 0.95])}
    if also != "r_interval" and rng.random() < 0.4:
        options["weights"] = rng.choice(["1/({} + 1)", "sqrt({} + 1)", "1/({} + 2)^2"]).format(rng.choice(numbers))
    if also != "r_interval" and rng.random() < 0.2:
        options["se"] = "hc1"
    return f"{y} ~ {right}", options


def measure(results, also):
    if also == "r_interval":
        return [results["simple"][f"correlation_{end}"] for end in ("low", "high")]
    if also == "partial":
        return [row[key] for key in ("partial_r", "semipartial_r") for row in results["coefficients"][1:]]
    if also == "means":
        return sorted(mean for row in results["cell_means"]["means"] for mean in row if mean is not None)
    return [
        row[key] for key in ("eta_squared", "partial_eta_squared", "omega_squared") for row in results["effect_sizes"]
    ]


def python_measure(scope, also):
    """Return the listing's numbers in order of size, since statsmodels has an order of terms of its own."""
    if also == "r_interval":
        return list(scope["correlation"].confidence_interval(scope["level"]))
    if also == "means":
        found = scope["means"].to_numpy().ravel()
        return np.sort(found[~np.isnan(found)])
    if also == "partial":
        return np.sort([*scope["partial"], *scope["semipartial"]])
    return np.sort(scope["sums"][["eta2", "partial_eta2", "omega2"]].to_numpy().ravel())


def run_listings(analysis, template, folder):
    """Save the document's R listing, and run its Python listing."""
    document = analysis.render("md", template=template).decode()
    r_code, python_code = (re.search(f"(?s)```{language}\n(.*?)```", document)[1] for language in ("r", "python"))
    if "rows.csv" in r_code:
        name = f"{template}-rows.csv"
        analysis.save(augment=folder / name)
        r_code, python_code = (code.replace("rows.csv", name) for code in (r_code, python_code))
    (folder / f"{template}.R").write_text(r_code, encoding="utf-8")
    scope = {}
    with contextlib.chdir(folder), contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
        exec(python_code.replace("pd.plotting.scatter_matrix(shown)", ""), scope)
    return scope


def run_ours(formula, options, folder):
    """Return our numbers under the names of R's, and pairs of numbers from the Python listings and from us."""
    fitted, also = analyze(folder / "data.csv", formula, **options), options["also"]
    explored = analyze(folder / "data.csv", template="explore")
    results, look = fitted.to_dict(), explored.to_dict()["exploration"]
    keys = ("mean", "sd", "min", "q1", "median", "q3", "max")
    ours = {"coefficients": [row["estimate"] for row in results["coefficients"]]}
    ours |= dict.fromkeys((also, "listing"), measure(results, also))
    ours["summaries"] = [row[key] for row in look["numeric"] for key in keys]
    ours |= dict.fromkeys(("correlations", "explore_listing"), np.ravel(look["correlations"]))
    case = {"formula": formula, "numbers": [row["variable"] for row in look["numeric"]], **options}
    (folder / "case.json").write_text(json.dumps(case))
    python = {
        "Python listing": (python_measure(run_listings(fitted, "report", folder) | options, also), sorted(ours[also]))
    }
    python["Python explore_listing"] = (
        np.ravel(run_listings(explored, "explore", folder)["numbers"].corr()),
        ours["correlations"],
    )
    return ours, python


def rscript(code, folder, *arguments):
    (folder / "script.R").write_text(code)
    subprocess.run(["Rscript", "script.R", *arguments], cwd=folder, check=True)


def main(count=200, seed=1):
    rng, errors, runs = random.Random(seed), defaultdict(list), []
    with tempfile.TemporaryDirectory() as temporary:
        root = Path(temporary)
        rscript(EXPORT, root, *DATA_SETS)
        (folder := root / "0").mkdir()
        while len(runs) < count:
            data = pd.read_csv(root / f"{rng.choice(DATA_SETS)}.csv")
            formula, options = random_case(rng, data)
            folder.mkdir(exist_ok=True)
            data.drop(index=rng.sample(range(len(data)), 2)).to_csv(folder / "data.csv", index=False)
            with contextlib.suppress(RegreportError):  # The measure does not suit this model.
                if analyze(folder / "data.csv", formula, **options).tidy()["estimate"].notna().all():
                    runs.append((f"{formula} {options}", folder, *run_ours(formula, options, folder)))
                    folder = root / str(len(runs))
        rscript(RUN, root)
        for title, folder, ours, python in runs:
            theirs = json.loads((folder / "expected.json").read_text())
            for part, (found, expected) in ({part: (ours[part], theirs[part]) for part in ours} | python).items():
                gaps = np.abs(np.subtract(found, expected)) / np.maximum(np.abs(expected), 1e-3)
                errors[part] += list(gaps)
                if not gaps.max() <= TOLERANCE:
                    print(f"{title}: {part} differs by {gaps.max():.0e}")
    for part, values in errors.items():
        print(f"{part:23} {len(values):7,} compared, largest error {np.max(values):.0e}")
    return int(not all(np.max(values) <= TOLERANCE for values in errors.values()))


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))

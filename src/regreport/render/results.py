"""The results as plain data: the JSON file, and the rows of the API's DataFrames."""

import json
import math
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from typing import Any

import numpy as np

from regreport.listings.command import remedy_arguments
from regreport.models.descriptives import standardized_coefficients
from regreport.models.linear import FTest
from regreport.models.prediction import Predictions
from regreport.study.results import Study
from regreport.wording.paragraphs import Paragraphs, sentence_list

FORMAT = 1
Record = dict[str, Any]


def results(study: Study, text: Paragraphs) -> Record:
    return _plain(dict(_entries(study, text)))


def json_bytes(found: Record) -> bytes:
    return (json.dumps(found, indent=2, ensure_ascii=False, allow_nan=False) + "\n").encode()


def _plain(value: Any) -> Any:
    """Python's own types, with None for what is undefined."""
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | np.ndarray):
        return [_plain(item) for item in value]
    value = value.item() if isinstance(value, np.generic) else value
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _records(columns: Mapping[str, Any]) -> list[Record]:
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def coefficient_columns(study: Study) -> Record:
    b = study.model.coefficients
    return {
        "term": study.model.design.names,
        "estimate": b.value,
        "std_error": b.std_error,
        "statistic": b.statistic,
        "p_value": b.p_value,
        "conf_low": b.low,
        "conf_high": b.high,
    }


def fit_record(study: Study) -> Record:
    good, fit = study.goodness, study.model.fit
    return {
        "n": fit.n,
        **{name: getattr(good, name) for name in ("r_squared", "adj_r_squared", "sigma", "sse")},
        "df_model": good.test.df,
        "df_residual": fit.df_residual,
        "f": good.test.f,
        "p_value": good.test.p_value,
        **{name: getattr(good, name) for name in ("log_lik", "aic", "bic")},
    }


def prediction_columns(found: Predictions) -> Record:
    return {
        "fit": found.mean.value,
        "conf_low": found.mean.low,
        "conf_high": found.mean.high,
        "pred_low": found.low,
        "pred_high": found.high,
        "extrapolation": found.extrapolation,
        "estimable": found.estimable,
    }


def _anova(study: Study, tests: Mapping[int, FTest]) -> list[Record]:
    model = study.model
    rows = [(model.formula.terms[i].label, test.df, test.sum_sq, test.f, test.p_value) for i, test in tests.items()]
    rows.append(("Residuals", model.fit.df_residual, model.fit.sse, math.nan, math.nan))
    return [dict(zip(("term", "df", "sum_sq", "f", "p_value"), row, strict=True)) for row in rows]


def _entries(study: Study, text: Paragraphs) -> Iterator[tuple[str, Any]]:
    model, diagnosis, options = study.model, study.diagnosis, study.options
    yield "format", FORMAT
    yield "formula", model.formula.source
    yield "settings", {"level": options.level, "alpha": options.alpha, "standard_errors": model.covariance.kind}
    yield "rows", {"read": study.table.n_rows, "used": model.fit.n}
    yield "coefficients", _records({**coefficient_columns(study), "standardized": standardized_coefficients(model)})
    yield "fit", fit_record(study)
    if test := study.single_test:
        yield (
            "test",
            {"term": model.design.names[test.column], "alternative": test.alternative, "p_value": test.p_value},
        )
    yield "anova", _anova(study, study.sequential)
    yield "anova_type2", _anova(study, study.type_two)
    if study.simple:
        yield "simple", asdict(study.simple)
    yield from _group_entries(study)
    yield "vif", [{"term": term, "gvif": gvif} for term, gvif in diagnosis.vif.items()]
    yield "tests", _residual_tests(study)
    if study.predictions is not None:
        yield "predictions", _records(prediction_columns(study.predictions))
    yield from _comparison_entries(study)
    yield "checks", {name: {"status": verdict.status} for name, verdict in diagnosis.checks.items()}
    yield "main_concern", diagnosis.main_concern
    kinds = ("outliers", "high_leverage", "influential")
    yield "unusual_rows", {kind: model.sample.rows[getattr(diagnosis.unusual, kind)][:100] + 1 for kind in kinds}
    arguments = remedy_arguments(study)
    yield "remedy", arguments and {"arguments": arguments}
    yield "sentences", [{"about": about, "text": sentence} for about, sentence in sentence_list(text)]


def _residual_tests(study: Study) -> Record:
    parts = {"shapiro_wilk": ("statistic", "p_value"), "breusch_pagan": ("statistic", "p_value")}
    return {
        name: {key: getattr(test, key) for key in keys}
        for name, keys in {**parts, "durbin_watson": ("statistic",)}.items()
        if (test := getattr(study.diagnosis, name))
    }


def _group_entries(study: Study) -> Iterator[tuple[str, Any]]:
    if (groups := study.groups) is None:
        return
    levels, pairs = groups.factor.column.levels, groups.differences
    yield "groups", _records({"level": levels, "n": groups.counts, "mean": groups.means.value, "sd": groups.sds})
    names = {"first": [levels[i] for i in groups.first], "second": [levels[i] for i in groups.second]}
    found = {"difference": pairs.value, "conf_low": pairs.low, "conf_high": pairs.high, "p_value": pairs.p_value}
    yield "pairwise", _records(names | found)
    if welch := groups.welch:
        yield "welch", {"f": welch.f, "df": welch.df, "df_residual": welch.df_residual, "p_value": welch.p_value}


def _comparison_entries(study: Study) -> Iterator[tuple[str, Any]]:
    if (comparison := study.comparison) is None:
        return
    measures = ("r_squared", "adj_r_squared", "sigma", "aic")
    models = [
        {
            "formula": c.model.formula.source,
            **{name: getattr(c.goodness, name) for name in measures},
            "loo_rmse": c.loo_rmse,
        }
        for c in comparison.candidates
    ]
    tests = [
        {"smaller": nested.smaller + 1, "larger": nested.larger + 1, **asdict(nested.test)}
        for nested in comparison.tests
    ]
    yield "comparison", {"n": comparison.n, "models": models, "tests": tests}

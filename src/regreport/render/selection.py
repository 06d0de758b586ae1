"""A selection as plain data, for the JSON."""

from dataclasses import asdict
from typing import Any

from regreport.formula import Formula
from regreport.results.selection import Selection, Step


def selection_record(selection: Selection, chosen: Formula) -> dict[str, Any]:
    return {
        "formula": chosen.source,
        "method": selection.method,
        "by": selection.by,
        "candidates": [term.label for term in selection.full.formula.terms],
        "steps": [_step(step, step is selection.chosen) for step in selection.steps],
        "cross_validation": selection.validation and asdict(selection.validation),
    }


def _step(step: Step, is_chosen: bool) -> dict[str, Any]:
    return {
        "terms": [term.label for term in step.terms],
        "change": step.moved and step.moved.label,
        "f": step.test and step.test.f,
        "p_value": step.test and step.test.p_value,
        **{
            name: getattr(step, name)
            for name in ("size", "sse", "r_squared", "adj_r_squared", "aic", "bic", "cp", "press")
        },
        "chosen": is_chosen,
    }

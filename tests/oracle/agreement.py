"""Sets each of regreport's numbers beside the one that reference.R wrote."""

from dataclasses import dataclass

TOLERANCE = 1e-7
_TUKEY_TOLERANCE = 1e-4  # R's qtukey() stops at four decimals.
_SMALLEST_TUKEY_P = 1e-5  # R's ptukey() is one minus a rounded integral, so its small values are off by up to 1e-9.
_ZERO = 1e-11  # Such as the mean of scale(x).


@dataclass(frozen=True)
class Pair:
    place: str
    ours: object
    theirs: object

    @property
    def tolerance(self):
        return _TUKEY_TOLERANCE if self.place.startswith("pairwise") else TOLERANCE

    @property
    def error(self):
        """Relative to R's value."""
        if not all(isinstance(value, int | float) for value in (self.ours, self.theirs)):
            return 0.0 if self.ours == self.theirs else float("inf")
        if not self.place.endswith("p_value") and max(abs(self.ours), abs(self.theirs)) < _ZERO:
            return 0.0
        floor = _SMALLEST_TUKEY_P if self.place.startswith("pairwise") and self.place.endswith("p_value") else 1e-300
        return abs(self.ours - self.theirs) / max(abs(self.theirs), floor)


def options_of(case, folder):
    return dict(case["options"]) | ({"predict_from": folder / case["new"]} if case.get("new") else {})


def results_of(analysis, rows):
    """The JSON, with the first rows of --augment."""
    augmented = analysis.augment().head(rows).astype(object)
    return analysis.to_dict() | {"augment": augmented.where(augmented.notna(), None).to_dict("records")}


def pairs(ours, theirs, place=""):
    if isinstance(theirs, dict) and isinstance(ours, dict):
        for key, value in theirs.items():
            yield from pairs(ours.get(key), value, f"{place}.{key}".lstrip("."))
    elif isinstance(theirs, list) and isinstance(ours, list) and len(ours) == len(theirs):
        for position, both in enumerate(zip(ours, theirs, strict=True)):
            yield from pairs(*both, f"{place}[{position}]")
    else:
        yield Pair(place, ours, theirs)

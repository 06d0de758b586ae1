"""The identities of least squares, by which stated facts supply others."""

from collections.abc import Callable

import numpy as np

from regreport.formula import Formula
from regreport.results.stated import Quantity, Rule

N, R, R_SQUARED, SIGMA, SSE, SSR, SST = map(Quantity, ("n", "r", "r_squared", "sigma", "sse", "ssr", "sst"))
ADJUSTED, F = Quantity("adj_r_squared"), Quantity("f")


def rules_for(formula: Formula, width: int, is_line: bool) -> list[Rule]:
    """Return the rules for a model with this many coefficients. Where two give one quantity, the first is preferred."""
    rules, slopes = [], width - formula.intercept

    def rule(target: Quantity, pattern: str, compute: Callable[..., float], *inputs: Quantity) -> None:
        rules.append(
            Rule(
                target,
                inputs,
                pattern.replace("df", f"#{inputs.index(N)} - {width}") if "df" in pattern else pattern,
                compute,
            )
        )

    mean_y, sd_y = (Quantity(name, formula.response.core.text) for name in ("mean", "sd"))
    intercept, intercept_error = Quantity("b", 0), Quantity("se", 0)
    means = [Quantity("mean", term.variables[0].core.text) for term in formula.terms if len(term.variables) == 1]
    if is_line:
        b, se, mean_x, sd_x = Quantity("b", 1), Quantity("se", 1), means[0], Quantity("sd", means[0].of)
        rule(b, r"#0 \times \frac{#1}{#2}", lambda r, sy, sx: r * sy / sx, R, sd_y, sd_x)
        rule(R_SQUARED, "#0^2", np.square, R)
        rule(R, r"\mathrm{sign}(#0) \times \sqrt{#1}", lambda b, r2: np.sign(b) * np.sqrt(r2), b, R_SQUARED)
        rule(R, r"#0 \times \frac{#1}{#2}", lambda b, sx, sy: b * sx / sy, b, sd_x, sd_y)
    if formula.intercept and len(means) == slopes:
        pairs = [part for j, mean in enumerate(means, 1) for part in (Quantity("b", j), mean)]
        products = [rf"#{i} \times #{i + 1}" for i in range(1, len(pairs), 2)]
        rule(intercept, " - ".join(["#0", *products]), lambda y, *v: y - np.dot(v[::2], v[1::2]), mean_y, *pairs)
        rule(mean_y, " + ".join(["#0", *products]), lambda a, *v: a + np.dot(v[::2], v[1::2]), intercept, *pairs)
    if formula.intercept and not slopes:
        rule(SIGMA, "#0", float, sd_y)
        rule(intercept_error, r"\frac{#0}{\sqrt{#1}}", lambda s, n: s / np.sqrt(n), SIGMA, N)
        return rules
    if formula.intercept:
        rule(SST, r"(#0 - 1) \times #1^2", lambda n, sy: (n - 1) * sy**2, N, sd_y)
    rule(SST, "#0 + #1", np.add, SSR, SSE)
    rule(SSE, "#0 - #1", np.subtract, SST, SSR)
    rule(R_SQUARED, r"1 - \frac{#0}{#1}", lambda sse, sst: 1 - sse / sst, SSE, SST)
    rule(SSE, r"(1 - #0) \times #1", lambda r2, sst: (1 - r2) * sst, R_SQUARED, SST)
    rule(SIGMA, r"\sqrt{\frac{#0}{df}}", lambda sse, n: np.sqrt(sse / (n - width)), SSE, N)
    rule(SSE, r"#0^2 \times (df)", lambda s, n: s**2 * (n - width), SIGMA, N)
    rule(SST, r"\frac{#0}{1 - #1}", lambda sse, r2: sse / (1 - r2), SSE, R_SQUARED)
    rule(SST, r"\frac{#0}{#1}", np.divide, SSR, R_SQUARED)
    rule(SSR, "#0 - #1", np.subtract, SST, SSE)
    if is_line:
        rule(se, r"\frac{#0}{#1 \times \sqrt{#2 - 1}}", lambda s, sx, n: s / (sx * np.sqrt(n - 1)), SIGMA, sd_x, N)
        rule(
            se,
            r"\left|#0\right| \times \sqrt{\frac{1 - #1}{#1 \times (df)}}",
            lambda b, r2, n: abs(b) * np.sqrt((1 - r2) / (r2 * (n - 2))),
            b,
            R_SQUARED,
            N,
        )
        rule(
            R_SQUARED,
            r"\frac{#0^2}{#0^2 + (df) \times #1^2}",
            lambda b, se, n: b**2 / (b**2 + (n - 2) * se**2),
            b,
            se,
            N,
        )
        rule(SIGMA, r"#0 \times #1 \times \sqrt{#2 - 1}", lambda se, sx, n: se * sx * np.sqrt(n - 1), se, sd_x, N)
        rule(sd_y, r"\sqrt{\frac{#0}{#1 - 1}}", lambda sst, n: np.sqrt(sst / (n - 1)), SST, N)
        rule(sd_y, r"#0 \times \frac{#1}{#2}", lambda b, sx, r: b * sx / r, b, sd_x, R)
        rule(sd_x, r"#0 \times \frac{#1}{#2}", lambda r, sy, b: r * sy / b, R, sd_y, b)
        rule(b, r"\frac{#0 - #1}{#2}", lambda y, a, x: (y - a) / x, mean_y, intercept, mean_x)
        rule(mean_x, r"\frac{#0 - #1}{#2}", lambda y, a, b: (y - a) / b, mean_y, intercept, b)
        inputs = SIGMA, N, mean_x, se
        rule(
            intercept_error,
            r"\sqrt{\frac{#0^2}{#1} + #2^2 \times #3^2}",
            lambda s, n, x, se: np.hypot(s / np.sqrt(n), x * se),
            *inputs,
        )
    total = "#1 - 1" if formula.intercept else "#1"
    rule(
        ADJUSTED,
        rf"1 - (1 - #0) \times \frac{{{total}}}{{df}}",
        lambda r2, n: 1 - (1 - r2) * (n - width + slopes) / (n - width),
        R_SQUARED,
        N,
    )
    if slopes > 1:
        rule(
            F,
            rf"\frac{{#0 / {slopes}}}{{(1 - #0) / (df)}}",
            lambda r2, n: r2 / slopes / (1 - r2) * (n - width),
            R_SQUARED,
            N,
        )
    return rules

"""A regression summary and six diagnostic plots with statsmodels. Arguments: data file, formula, output file."""

import sys
from base64 import b64encode
from io import BytesIO
from pathlib import Path

import pandas as pd
import statsmodels.api as sm
from matplotlib import pyplot

source, formula, target = sys.argv[1:]
result = sm.OLS.from_formula(formula, pd.read_csv(source)).fit()
rows = result.get_influence()
scaled = rows.resid_studentized_internal
pairs = [
    (result.model.exog[:, -1], result.model.endog),
    (result.fittedvalues, result.resid),
    (result.fittedvalues, abs(scaled) ** 0.5),
    (rows.hat_matrix_diag, scaled),
]
for x, y in pairs:
    pyplot.figure().gca().plot(x, y, "o")
pyplot.figure().gca().hist(result.resid)
sm.qqplot(scaled, line="45")

parts = [result.summary().as_html(), sm.stats.anova_lm(result).to_html()]
for number in pyplot.get_fignums():
    pyplot.figure(number).savefig(image := BytesIO(), format="png")
    parts.append(f'<img src="data:image/png;base64,{b64encode(image.getvalue()).decode()}">')
if target.endswith(".pdf"):
    from weasyprint import HTML

    HTML(string="".join(parts)).write_pdf(target)
else:
    Path(target).write_text("".join(parts), encoding="utf-8")

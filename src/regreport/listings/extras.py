"""The lines of both listings for the measures that --also asks for. They follow the fit, which is `model`."""

from collections.abc import Iterator

from regreport.listings.python_expressions import PythonWriter, grouped_by
from regreport.listings.source_text import number, numbers, string
from regreport.results import Results


def r_extras(results: Results) -> Iterator[list[str]]:
    weights = "weights(model)" if results.options.weights else "rep(1, nrow(frame))"
    lines = {
        "r_interval": [
            "frame <- model.frame(model)",
            f"cor.test(as.numeric(frame[[2]]), as.numeric(frame[[1]]), conf.level = {number(results.options.level)})",
        ],
        "partial": [
            't <- coef(summary(model))[-1, "t value"]',
            "partial <- t / sqrt(t^2 + df.residual(model))",
            "semipartial <- t * sqrt((1 - summary(model)$r.squared) / df.residual(model))",
            "cbind(partial, semipartial)",
        ],
        "effect_size": [
            "sums <- head(car::Anova(model, type = 2), -1)",
            'ss <- setNames(sums[["Sum Sq"]], rownames(sums))',
            'sst <- sum(anova(model)[["Sum Sq"]])',
            "mse <- sigma(model)^2",
            "omega2 <- (ss - sums$Df * mse) / (sst + mse)",
            "cbind(eta2 = ss / sst, partial_eta2 = ss / (ss + deviance(model)), omega2)",
        ],
        "means": [
            "frame <- model.frame(model)",
            f"w <- {weights}",
            "total <- function(x) addmargins(tapply(x, frame[2:3], sum, default = 0))",
            'total(w * frame[[1]]) / total(w)  # The margins, headed "Sum", are means too.',
        ],
    }
    return (lines[name] for name in results.options.also)


def python_extras(results: Results, write: PythonWriter, by_formula: bool, rotated: bool) -> Iterator[str]:
    """Yield the lines. A `rotated` model was fitted to Q, where X = QR."""
    also, variables = results.options.also, results.formula.variables
    if "r_interval" in also:
        yield from ("", "from scipy.stats import pearsonr")
        yield f"correlation = pearsonr({write.numeric(variables[0]).text}, model.model.endog)"
        yield f"print(correlation.confidence_interval({number(results.options.level)}))"
    if "partial" in also or "effect_size" in also:
        yield from ("", "classical = model.model.fit()")
    if "partial" in also:
        t = "pd.Series(classical.t_test(np.linalg.inv(R)).tvalue, list(X))" if rotated else "classical.tvalues"
        yield f"t = {t}.iloc[1:]"
        yield "partial = t / (t**2 + classical.df_resid) ** 0.5"
        yield "semipartial = t * ((1 - classical.rsquared) / classical.df_resid) ** 0.5"
        yield 'print(pd.DataFrame({"partial": partial, "semipartial": semipartial}))'
    if "effect_size" in also:
        yield from _sums_by_formula() if by_formula else _sums_by_columns(results)
        yield 'ss, sst, mse = sums["sum_sq"], classical.centered_tss, classical.mse_resid'
        yield 'sums["eta2"], sums["partial_eta2"] = ss / sst, ss / (ss + classical.ssr)'
        yield 'sums["omega2"] = (ss - sums["df"] * mse) / (sst + mse)'
        yield "print(sums)"
    if "means" in also:
        groups = ", ".join(write(grouped_by(node)).text for node in variables)
        yield from ("", f"groups = {groups}", "w = pd.Series(model.model.weights, data.index)")
        yield 'totals = pd.crosstab(*groups, w * model.model.endog, aggfunc="sum", margins=True)'
        yield 'means = totals / pd.crosstab(*groups, w, aggfunc="sum", margins=True)'
        yield "print(means)"


def _sums_by_formula() -> list[str]:
    return ["from statsmodels.stats.anova import anova_lm", "sums = anova_lm(classical, typ=2).iloc[:-1, :2].copy()"]


def _sums_by_columns(results: Results) -> Iterator[str]:
    terms, columns = results.formula.terms, list(enumerate(results.model_columns))
    yield "def sse(without):"
    yield "    kept = X.drop(columns=X.columns[without]).astype(float)"
    yield "    return sm.WLS(y, np.linalg.qr(kept)[0], model.model.weights).fit().ssr"
    yield 'sums = pd.DataFrame(columns=["sum_sq", "df"], dtype=float)'
    for size in results.extras.effect_size:
        own = [j for j, column in columns if column.term == size.term]
        above = [j for j, column in columns if column.parts and terms[size.term].parts < terms[column.term].parts]
        added = f"sse([{numbers(own + above)}]) - sse([{numbers(above)}])"
        yield f"sums.loc[{string(terms[size.term].label)}] = {added}, {len(own)}"

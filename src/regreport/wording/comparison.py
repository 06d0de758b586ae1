"""Which of several models accounts for more, in words."""

import math

from regreport.findings.evidence import AIC_TIE
from regreport.study.comparison import Comparison
from regreport.wording import numbers
from regreport.wording.context import Wording


def comparison_sentences(words: Wording, comparison: Comparison) -> list[str]:
    say, candidates = words.say.comparison, comparison.candidates
    sentences = [say.rows(comparison.n, comparison.n < words.model.fit.n)]
    for members in comparison.rivals:
        fits = {i + 1: candidates[i] for i in members if not math.isnan(candidates[i].goodness.r_squared)}
        if len(fits) < 2:
            continue
        best, second = sorted(fits, key=lambda number: -fits[number].goodness.r_squared)[:2]
        shares = [fits[number].goodness.r_squared for number in (best, second)]
        y = words.vocabulary.variable(fits[best].model.formula.response)
        if math.isclose(*shares, rel_tol=1e-10, abs_tol=1e-14):
            sentences.append(say.tie(y, best, second, shares[0]))
        else:
            digits = next(
                d for d in range(3, 14) if len({numbers.percent(share, d) for share in shares}) > 1 or d == 13
            )
            more, less = (numbers.percent(share, digits) for share in shares)
            sentences.append(say.more(y, best, fits[best].model.formula.source, more, second, less, len(fits) > 2))
        sizes = {fit.model.fit.rank for fit in fits.values()}
        if len(sizes) > 1 and all(math.isfinite(fit.goodness.aic + fit.loo_rmse) for fit in fits.values()):
            adjusted = max(fits, key=lambda number: fits[number].goodness.adj_r_squared)
            aic = min(fits, key=lambda number: fits[number].goodness.aic)
            close = [number for number in fits if fits[number].goodness.aic - fits[aic].goodness.aic < AIC_TIE]
            sentences.append(say.penalised(adjusted, aic, min(fits, key=lambda number: fits[number].loo_rmse)))
            sentences += [say.close(close)] if len(close) > 1 else []
    for nested in comparison.tests:
        if result := words.f_words(nested.test):
            sentences.append(say.nested(nested.smaller + 1, nested.larger + 1, result))
    if len({candidate.target for candidate in candidates}) > 1:
        sentences.append(say.different_responses())
    return sentences

"""Which of several models accounts for more, in words."""

from regreport.results.absent import needed
from regreport.wording import numbers
from regreport.wording.context import Wording


def comparison_sentences(words: Wording) -> list[str]:
    say, comparison = words.say.comparison, needed(words.results.comparison)
    sentences = [say.rows(common=comparison.n, fewer=comparison.n != words.results.n)]
    for ranking in comparison.rankings:
        best, second, *others = ranking.by_r_squared
        shares = [comparison.models[number - 1].goodness.r_squared for number in (best, second)]
        formula = comparison.models[best - 1].formula
        facts = {"response": words.vocabulary.variable(formula.response), "second": second}
        if ranking.tie:
            sentences.append(say.tie(first=best, share=shares[0], **facts))
        else:
            digits = next(d for d in range(3, 14) if len({numbers.percent(s, d) for s in shares}) > 1 or d == 13)
            facts["share"], facts["second_share"] = (numbers.percent(share, digits) for share in shares)
            sentences.append(say.more(best=best, formula=formula.source, several=bool(others), **facts))
        if ranking.best_for_size:
            adjusted, aic, leave_one_out = ranking.best_for_size
            sentences.append(say.penalised(adjusted=adjusted, aic=aic, leave_one_out=leave_one_out))
        if len(ranking.close_by_aic) > 1:
            sentences.append(say.close(ranking.close_by_aic))
    for nested in comparison.tests:
        if test := words.f_text(nested.test):
            sentences.append(say.nested(smaller=nested.smaller, larger=nested.larger, test=test))
    return sentences if comparison.same_variation else [*sentences, say.different_responses()]

"""What was tried against the main concern, and what came of it."""

from regreport.results.checks import ModelChange
from regreport.results.other_columns import RepeatsRemedy
from regreport.wording import numbers
from regreport.wording.context import Wording
from regreport.wording.other_columns import repeats_remedy_paragraph


def remedy_paragraph(words: Wording) -> str:
    say, vocabulary, concern = words.say.remedies, words.vocabulary, words.results.diagnosis.main_concern
    if (remedy := words.results.remedy) is None:
        return ""
    if isinstance(remedy, RepeatsRemedy):
        return repeats_remedy_paragraph(words, remedy)

    def steps(*changes: ModelChange) -> list[str]:
        logged = {node.text: vocabulary.variable(node) for change in changes for node in change.logged}
        found = [say.response_step(change.response) for change in changes if change.response]
        found += [say.log_step(list(logged.values()))] if logged else []
        found += [say.square_step(vocabulary.variable(c.squared)) for c in changes if c.squared]
        found += [say.intercept_step() for change in changes if change.intercept]
        found += [say.lower_terms_step() for change in changes if change.lower_terms]
        return list(dict.fromkeys(found))

    if remedy.se:
        return say.robust(tried=steps(*remedy.tried), errors=numbers.alike(remedy.slope_errors))
    if remedy.change is None:
        combined = any(len(steps(change)) > 1 for change in remedy.tried)
        return say.nothing_worked(tried=steps(*remedy.tried), concern=concern, combined=combined)
    outcome = {"eased": remedy.eased, "left": remedy.left, "exact": remedy.rows is None}
    return say.found(steps=steps(remedy.change), concern=concern, rescaled=bool(remedy.change.response), **outcome)

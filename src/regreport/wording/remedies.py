"""What was tried against the main concern, and what came of it."""

from regreport.findings.checks import Diagnosis
from regreport.study.remedies import Change, Remedy
from regreport.wording import numbers
from regreport.wording.phrasebook import Phrasebook
from regreport.wording.vocabulary import Vocabulary


def remedy_paragraph(remedy: Remedy | None, before: Diagnosis, say: Phrasebook, vocabulary: Vocabulary) -> str:
    if remedy is None:
        return ""
    model, concern = before.model, before.main_concern

    def steps(*changes: Change) -> list[str]:
        logged = {node.text: vocabulary.variable(node) for change in changes for node in change.logged}
        found = [say.remedies.response_step(change.response) for change in changes if change.response]
        found += [say.remedies.log_step(list(logged.values()))] if logged else []
        found += [say.remedies.square_step(vocabulary.variable(c.squared)) for c in changes if c.squared]
        found += [say.remedies.intercept_step() for change in changes if change.intercept]
        found += [say.remedies.lower_terms_step() for change in changes if change.lower_terms]
        return list(dict.fromkeys(found))

    if remedy.model is None:
        return say.remedies.nothing_worked(steps(*remedy.tried), concern, any(len(steps(c)) > 1 for c in remedy.tried))
    if remedy.change is None or remedy.diagnosis is None:
        errors = None
        if model.fit.rank == 2 and model.formula.intercept:
            slope = model.fit.kept[-1]
            errors = numbers.alike(fitted.coefficients.std_error[slope] for fitted in (model, remedy.model))
        return say.remedies.robust(steps(*remedy.tried), errors)
    after = remedy.diagnosis
    return say.remedies.found(
        steps(remedy.change),
        concern,
        eased=after.checks[concern or ""].flagged,
        left=after.problems,
        exact=remedy.model.fit.exact,
        rescaled=remedy.change.response is not None,
    )

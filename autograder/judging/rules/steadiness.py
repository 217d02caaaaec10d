"""Was the machine fit to measure on? These rules come last, since any other explains more."""

from autograder.judging.claim import Claim
from autograder.judging.diagnoses import Advice
from autograder.judging.diagnoses import Diagnosis as D
from autograder.judging.rules.base import Objection, Stage, rule, unusual
from autograder.judging.rules.peers import Peers
from autograder.sections import Section


@rule(Stage.STEADINESS)
def run_was_not_suspended(claim: Claim, _: Peers) -> Objection | None:
    """No scheduler keeps a program waiting for a second. After such a pause a mean can be anything."""
    if not (claim.recording and claim.recording.run.suspended_in(claim.recording.figure)):
        return None
    advice = Advice(
        "The program was suspended, or the machine paused. The mean includes that time.",
        "Measure this experiment again.",
        Section.SPREAD,
    )
    return unusual("The run was disturbed: it stood still for more than a second.", D.NOISY, advice=advice)


@rule(Stage.STEADINESS)
def run_was_not_disturbed(claim: Claim, _: Peers) -> Objection | None:
    """A figure that its estimator calls disturbed is not to be quoted. Emulated times never are."""
    found = claim.recording
    if not (found and found.summary and found.summary.disturbed) or claim.setting.emulated:
        return None
    if found.run.suspended_in(found.figure):
        return None
    advice = Advice(
        "Something else had a share of the core. In a virtual machine it may be another guest.",
        "Measure this experiment again, later or with a larger --scale.",
        Section.SPREAD,
    )
    return unusual("The run was disturbed: it was hardly ever left alone.", D.NOISY, advice=advice)

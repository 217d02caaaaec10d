"""The referee's made-up report: the grader, given only what is printed, finds exactly the planted flaws."""

import re

import pytest

from autograder.exercises.course import Course
from autograder.exercises.variant import Dice
from autograder.judging.finding import Verdict
from autograder.judging.judge import judge_bytes
from switchbook.student.texts import documents

REFEREE = Course().exercise("09-referee")
HEADER = (
    "quantity,value,unit,pinned,counter_ghz,wall_ns_per_op,syscalls_per_op,failed_per_op,switches_per_op,"
    "cpus_used"
)


@pytest.fixture(scope="module")
def variants():
    return [REFEREE.variant(Dice(str(seed))) for seed in range(200)]


def typed_table(variant):
    """The report as a reader would type it in."""
    report = documents(REFEREE, variant, "x86_64")["report.md"]
    rows = [HEADER]
    for figure, section in zip(variant["figures"].values(), report.split("## Figure ")[1:], strict=True):
        value, unit = section.splitlines()[0].split()[-2:]
        numbers = [int(text.replace(",", "")) for text in re.findall(r"^    .* ([\d,]+)$", section, re.M)]
        operations, wall_us, _, calls, failed, switches, cpus, *ticks = numbers
        rate = f"{ticks[0] / operations / float(value):.3f}" if ticks else ""
        each = [f"{count / operations:.6f}" for count in (1000 * wall_us, calls, failed, switches)]
        pinned = "yes" if "one CPU" in section else "no"
        rows.append(",".join([figure.quantity.value, value, unit, pinned, rate, *each, str(cpus)]))
    return "\n".join(rows).encode()


def test_the_grader_confirms_every_verdict(variants):
    for variant in variants:
        findings = judge_bytes(typed_table(variant), "report.csv")
        for figure, finding in zip(variant["figures"].values(), findings, strict=True):
            if figure.flaw is None:
                assert finding.verdict is Verdict.PLAUSIBLE, (figure, finding.message)
            else:
                likeliest = [name.replace("not-halved", "wrong-divisor") for name in finding.diagnoses[:1]]
                assert likeliest == [figure.flaw.value], (figure, finding.message)


def test_no_one_verdict_fits_more_than_half_of_a_report(variants):
    for variant in variants:
        flaws = [figure.flaw for figure in variant["figures"].values()]
        assert flaws.count(None) >= 4
        assert max(map(flaws.count, flaws)) <= len(flaws) / 2


def test_the_report_says_that_it_is_made_up(variants):
    assert "is made up" in documents(REFEREE, variants[0], "x86_64")["report.md"][:200]

"""The grader must accept the machines that the book holds up for comparison."""

import csv
import io

from autograder.judging.finding import Verdict
from autograder.judging.judge import judge_bytes
from switchbook.present import published


def typed_table(figures):
    table = io.StringIO()
    writer = csv.writer(table)
    writer.writerow(["machine", "quantity", "value", "unit", "environment", "pinned", "working_set_kib"])
    for figure in figures:
        row = figure.row
        pinned = {True: "yes", False: "no", None: ""}[row.pinned]
        conditions = [figure.machine.environment, pinned, row.working_set_kib]
        writer.writerow([figure.label, row.quantity.value, f"{figure.ns:.1f}", "ns", *conditions])
    return table.getvalue().encode()


def test_no_sound_figure_is_implausible_and_nine_in_ten_are_plausible():
    figures = published.figures()
    findings = judge_bytes(typed_table(figures), "published.csv")
    doubted = {
        (figure.label, figure.row.name): finding
        for figure, finding in zip(figures, findings, strict=True)
        if finding.verdict is not Verdict.PLAUSIBLE
    }
    assert not {key: found.message for key, found in doubted.items() if found.verdict is Verdict.IMPLAUSIBLE}
    assert len(doubted) <= len(figures) / 10, sorted(doubted)

"""`switchbook check` for an exercise's folder or a submission."""

import json
from dataclasses import asdict
from pathlib import Path

from autograder.exercises.scoring import Score, score
from autograder.exercises.workbook import open_work
from autograder.judging.judge import judge_run
from switchbook.student.feedback import print_record, print_score


def check_work(path: Path, as_json: bool) -> int:
    result = score(*open_work(path))
    if as_json:
        print(json.dumps(_as_object(result), indent=2))
    else:
        if result.record:
            print_record(result.record)
        print_score(result)
    return 0 if result.complete else 1


def _as_object(result: Score) -> dict[str, object]:
    record, name = result.record, result.exercise.name
    findings = judge_run(name, record.run, record.machine) if record and record.run else []
    return {
        "exercise": name,
        "points": result.points,
        "available": result.available,
        "checks": [{**asdict(check), "points": check.points} for check in result.checks],
        "explanations": [asdict(written) for written in result.explanations],
        "predictions": [asdict(written) for written in result.predictions],
        "notes": result.notes,
        "findings": [asdict(finding) for finding in findings],
    }

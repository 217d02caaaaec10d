"""What a release must go on giving, as plain data. `pin.py` stores it, and the tests compare it.

Only released names are used here, so that the same code runs on every release.
"""

import csv
import hashlib
import inspect
import json
import math
import re
from dataclasses import asdict
from enum import Enum

from autograder.course import load_course
from autograder.estimate import summarise

from autograder.exercises.scoring import score
from autograder.exercises.submission import Submission, read_submission
from autograder.exercises.variant import Dice, variant_key

VARIANTS = 20
FACTORS = (1, 1.004, 1.02, 1.1, 0.5, 1000)  # on either side of the tolerances, and two common slips


def summaries(results):
    found = {
        f"{name}/{figure.name}": summarise(run, figure)
        for name, run in results.runs.items()
        for figure in run.figures
    }
    return {name: summary and dict(summary) for name, summary in found.items()}


def differences(found, pinned):
    """Names of the summaries that are not the pinned ones. Libraries may differ in the last bits."""

    def same(one, other):
        return math.isclose(one, other, rel_tol=1e-9) if type(one) is type(other) is float else one == other

    return [
        name
        for name, summary in pinned.items()
        if not all(same((found[name] or {}).get(field), value) for field, value in (summary or {}).items())
        or (found[name] is None) != (summary is None)
    ]


def variants(name, course, count=VARIANTS):
    exercise = course.exercise(name)
    keys = (variant_key("pinned", [f"s{number}"], name) for number in range(count))
    return json.loads(json.dumps([exercise.variant(Dice(key)) for key in keys], default=asdict))


def digest_of_variants(name, course):
    """Of so many that a change to the rarest choice shows."""
    return hashlib.sha256(json.dumps(variants(name, course, 500)).encode()).hexdigest()


def _with_answers_times(submission, factor):
    def multiplied(line):
        return f"{line[1]}{float(line[2]) * factor:.7g}"

    text = re.sub(r"(?m)^(\w+: )(-?\d+(?:\.\d+)?)(?![\d,.])", multiplied, submission.text("answers.txt"))
    return Submission(submission.manifest, {**submission.files, "answers.txt": text.encode()})


def scores(zip_file, course_file):
    """Of the work as it was handed in, and with all its numbers off by each factor."""
    submission, course = read_submission(zip_file), load_course(course_file)
    found = {}
    for factor in FACTORS:
        result = score(_with_answers_times(submission, factor), course)
        checks = {check.key: f"{check.points:g} {check.diagnosis or 'passed'}" for check in result.checks}
        marks = {written.key: written.marks for written in result.explanations}
        found[f"× {factor}"] = {"points": [result.points, result.available], "checks": checks, "marks": marks}
    return found


def grades(folder):
    with (folder / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


def parameters(function):
    """As in a `def`, such as ["path", "limit=", "*", "quiet="]. None if the arguments are not ours."""
    if isinstance(function, type) and issubclass(function, Enum):
        return None
    try:
        signature = inspect.signature(function)
    except ValueError:  # an exception without an __init__ of its own
        return None
    bare = [
        one.replace(annotation=one.empty, default=one.empty if one.default is one.empty else ...)
        for one in signature.parameters.values()
    ]
    written = str(inspect.Signature(bare)).replace("=Ellipsis", "=")
    return re.findall(r"[^(), ]+", written)


def options(app):
    """By command: its arguments in order, and each spelling of its options."""

    def kind(one):
        what = (
            "flag"
            if getattr(one, "is_flag", False)
            else "values"
            if one.multiple or one.nargs < 0
            else "value"
        )
        return f"{one.param_type_name} {what}{' required' if one.required else ''}"

    return {
        name: {word: kind(one) for one in command.params for word in (*one.opts, *one.secondary_opts)}
        for name, command in {"": app, **app.commands}.items()
    }

"""Runs inside the sandbox: prints a new record of the work in a folder, for the architecture given."""

import sys
from pathlib import Path

from autograder.errors import UserError
from autograder.exercises.library import student_files
from autograder.exercises.workbook import open_work
from switchbook.measuring.toolchain import find_toolchain
from switchbook.student.recording import make_record


def main(folder: str, architecture: str) -> int:
    try:
        submission, course = open_work(Path(folder))
        exercise, key = course.exercise(submission.manifest.exercise), submission.manifest.variant_key()
        sources = submission.sources(student_files(exercise, architecture))
        record = make_record(exercise, key, sources, find_toolchain(architecture), None, Path("build"))
    except UserError as error:
        print(error, file=sys.stderr)
        return 2
    print(record.model_dump_json())
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))

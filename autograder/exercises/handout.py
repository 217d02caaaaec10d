"""The part of a course that students get: its file and its private assignments, without solutions."""

import json
from pathlib import Path

from autograder.exercises.course import COURSE_FILE, VERSION, Course
from autograder.exercises.library import built_in_folders

SECRET_FOLDER = "solution"
_PRIVATE = "private"


def handout_files(course: Course) -> dict[str, bytes]:
    """By relative path. Once they are written to a folder, `load_course` reads it.

    The course file is written afresh, so the instructor's comments and paths stay behind.
    """
    private = [course.exercise(name) for name in course.weights if name not in built_in_folders()]
    settings = {"version": VERSION, "name": course.name, "seed": course.seed, "edition": course.edition}
    if private:
        settings["private"] = _PRIVATE
    lines = ["# Written by Switchbook for students, from the instructor's course file."]
    lines += [f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in settings.items()]
    lines += ["", "[assignments]", *(f"{name} = {weight!r}" for name, weight in course.weights.items()), ""]
    files = {COURSE_FILE: "\n".join(lines).encode()}
    for exercise in private:
        for file in sorted(exercise.folder.rglob("*")):
            relative = file.relative_to(exercise.folder)
            if file.is_file() and is_public(relative):
                files[f"{_PRIVATE}/{exercise.name}/{relative.as_posix()}"] = file.read_bytes()
    return files


def is_public(path: Path) -> bool:
    # Hidden folders and editors' backups may hold an earlier solution.
    return not any(
        part.lower().startswith((SECRET_FOLDER, ".", "__pycache__")) or part.endswith("~")
        for part in path.parts
    )

"""Finds a class's course again, wherever its folder has been moved or copied to."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from autograder.classroom.store import Store, short_hash
from autograder.errors import UserError
from autograder.exercises.course import COURSE_FILE, Course, load_course
from autograder.exercises.handout import copy_files
from autograder.io.files import write_atomically

COPY = "store/course"


def course_of(store: Store, given: Path | None) -> tuple[Course | None, str]:
    """With a line for the instructor. The file itself is followed while it is there, and else our copy."""
    folder, state = store.folder.resolve(), store.state
    if not (given or state.course):
        return None, ""
    path = (given or folder / str(state.course)).resolve()
    copy = folder / COPY / COURSE_FILE
    if not given and copy.is_file() and not _is_still_ours(path, store, copy):
        return load_course(copy), (
            f"This class's course file is not at {path}, so the copy in {store.folder / COPY} is used. "
            "To follow your changes again, give its place with --course."
        )
    if not given and not path.exists():
        raise UserError(
            f"this class was graded with {path}, which is gone. Give its new place with --course."
        )
    course = load_course(path)
    if not path.is_relative_to(copy.parent):
        _keep(copy_files(course), copy.parent)
    state.course, state.place = os.path.relpath(path, folder), short_hash(folder)
    return course, f"Course: {path}"


def _is_still_ours(path: Path, store: Store, copy: Path) -> bool:
    """Beside a folder that has moved, a file of the same name may be another course's."""
    if store.state.place == short_hash(store.folder.resolve()):
        return path.exists()
    with suppress(UserError):
        found, ours = load_course(path), load_course(copy)
        return (found.name, found.seed) == (ours.name, ours.seed)
    return False


def _keep(files: dict[str, bytes], folder: Path) -> None:
    held = {
        one.relative_to(folder).as_posix(): one.read_bytes() for one in folder.rglob("*") if one.is_file()
    }
    if held != files:
        shutil.rmtree(folder, ignore_errors=True)
        for name in reversed(files):  # The course file comes last, and so stands for a whole copy.
            write_atomically(folder / name, files[name])

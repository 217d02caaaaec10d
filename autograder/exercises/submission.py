"""A student's work on one assignment, read as data from a ZIP, a folder or files in memory."""

import io
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

from autograder.errors import UserError
from autograder.exercises import MANIFEST_FILE
from autograder.exercises.answers import ANSWERS_FILE
from autograder.exercises.library import SOURCE_NAME
from autograder.exercises.manifest import Manifest, parse_stored
from autograder.exercises.record import RECORD_FILE, Record
from autograder.io.archive import escapes, make_archive, open_archive, read_member
from autograder.io.files import MIB, read_limited
from autograder.io.text import decode, printable

MOST_BYTES = 32 * MIB
MOST_FILES = 2000
MOST_TYPED_BYTES = MIB // 4  # of the answers, and of each source file
DEEPEST_NESTING = 2  # ZIPs around the submission's own

Readers = Mapping[str, Callable[[], bytes]]


@dataclass(frozen=True)
class Submission:
    manifest: Manifest
    files: Mapping[str, bytes]  # by plain name: the answers, the record and the source files

    @cached_property
    def record(self) -> Record | None:
        """None if the code was never run. Raises UserError if the record is damaged."""
        if RECORD_FILE not in self.files:
            return None
        return parse_stored(Record, self.files[RECORD_FILE], RECORD_FILE, "`switchbook run` makes a new one.")

    def text(self, name: str) -> str:
        """A typed file, empty if it is missing. Raises UserError if it is no text."""
        data = self.files.get(name, b"")
        if len(data) > MOST_TYPED_BYTES:
            raise UserError(f"{name}: larger than the limit of {MOST_TYPED_BYTES // 1024} KiB. Shorten it.")
        return decode(data, name)

    def sources(self, names: list[str]) -> dict[str, str]:
        return {name: self.text(name) for name in names if name in self.files}

    def pack(self) -> bytes:
        return make_archive({MANIFEST_FILE: self.manifest.encode(), **self.files})


def read_submission(path: Path) -> Submission:
    """From a ZIP, an unpacked one or a working folder. Raises UserError if there is none to read."""
    if not path.is_dir():
        return submission_from_bytes(read_limited(path, MOST_BYTES), str(path))
    readers = {file.name: partial(_read_plain_file, file) for file in path.iterdir()}
    return _from_readers(readers, str(path), DEEPEST_NESTING)


def submission_from_bytes(data: bytes, source: str, nesting: int = DEEPEST_NESTING) -> Submission:
    with open_archive(io.BytesIO(data), source, MOST_FILES, MOST_BYTES) as archive:
        readers = {
            member.filename: partial(read_member, archive, member, source) for member in archive.infolist()
        }
        return _from_readers(readers, source, nesting)


def submission_from_files(files: Mapping[str, bytes], source: str) -> Submission:
    """The names may lie in a folder, and the only file may be the ZIP itself."""
    return _from_readers(
        {name: partial(bytes, data) for name, data in files.items()}, source, DEEPEST_NESTING
    )


def _read_plain_file(path: Path) -> bytes:
    if path.is_symlink() or not path.is_file():
        raise UserError(f"{path}: is a link or a special file. Put the file itself there.")
    return read_limited(path, MOST_BYTES)


def _from_readers(readers: Readers, source: str, nesting: int) -> Submission:
    """Reads only the files that belong to the work."""
    if escaping := next(filter(escapes, readers), None):
        raise UserError(f"{source}: refused, because '{printable(escaping)}' points outside the submission.")
    readers = {
        name.replace("\\", "/"): read
        for name, read in readers.items()
        if not re.search(r"(^|/)(__MACOSX/|\._)", name)
    }
    folders = [
        name.removesuffix(MANIFEST_FILE) for name in readers if name.rpartition("/")[2] == MANIFEST_FILE
    ]
    inner = [name for name in readers if name.lower().endswith(".zip")]
    if not folders and len(inner) == 1 and nesting > 0:
        return submission_from_bytes(readers[inner[0]](), f"{source}: {printable(inner[0])}", nesting - 1)
    if len(folders) != 1:
        found = f"{len(folders)} assignments" if folders else f"no {MANIFEST_FILE}, so it is no submission"
        raise UserError(f"{source}: holds {found}. `switchbook submit EXERCISE_DIR` packs one assignment.")

    beside = {
        name.removeprefix(folders[0]): read for name, read in readers.items() if name.startswith(folders[0])
    }
    manifest = Manifest.parse(beside[MANIFEST_FILE](), source)
    files: dict[str, bytes] = {}
    for name in sorted(beside):
        if name in (ANSWERS_FILE, RECORD_FILE) or SOURCE_NAME.fullmatch(name):
            files[name] = beside[name]()
            if sum(map(len, files.values())) > MOST_BYTES:
                raise UserError(
                    f"{source}: larger than the limit of {MOST_BYTES // MIB} MiB. Remove stray files."
                )
    return Submission(manifest, files)

"""Finds what students handed in, in a folder or a download, however it is nested."""

import io
import re
import unicodedata
import zipfile
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from autograder.classroom.lms.names import sender_in
from autograder.classroom.store import Store, Upload
from autograder.classroom.trees import (
    MOST_IN_DOWNLOAD,
    THE_FILE,
    Opener,
    Tree,
    archive_tree,
    check_size,
    download_tree,
    folder_tree,
    names_in,
    read_all,
)
from autograder.errors import UserError
from autograder.exercises import MANIFEST_FILE
from autograder.exercises.submission import MOST_BYTES, MOST_FILES
from autograder.io.archive import make_archive, open_archive
from autograder.io.text import without_controls

DEEPEST = 4  # ZIPs inside one another
MOST_IN_ONE_FILE = 50  # pieces of work in what one student sent


@dataclass(frozen=True)
class Found:
    path: str
    data: bytes = b""
    problem: str = ""

    def kept_in(self, store: Store) -> Upload:
        path = without_controls(unicodedata.normalize("NFC", self.path))
        sender, place = sender_in(path)
        digest = "" if self.problem else store.keep(self.data)
        return Upload(
            path=path, digest=digest, problem=without_controls(self.problem), sender=sender, place=place
        )


def find_files(path: Path, skipped: Collection[Path] = ()) -> Iterator[Found]:
    """Raises only if `path` as a whole is of no use. Any file inside it is found, if only with a problem."""
    if path.is_dir():
        yield from _in_tree(folder_tree(path, skipped), "", 0, keep_strays=True)
    elif not path.is_file():
        raise UserError(f"{path}: there is no such folder or file. Check the path.")
    else:
        with path.open("rb") as file:
            names = names_in(file)
            if not names:
                raise UserError(
                    f"{path}: not a ZIP file, or one that is empty or cut short. Download it again."
                )
            if _is_one_submission(path.name, names):
                yield from _in_file(path.name, lambda: path.open("rb"), 0)
                return
            with zipfile.ZipFile(file) as archive:
                tree = download_tree(archive, path.stat().st_size, str(path))
                prefix = f"{path.name}/" if sender_in(path.name)[0] else ""
                yield from _in_tree(tree, prefix, 0, keep_strays=True)


def _in_tree(tree: Tree, prefix: str, depth: int, keep_strays: bool) -> Iterator[Found]:
    """A stray looks like no submission. In a class it may be all that somebody sent, and needs its row."""
    unpacked: dict[str, Tree] = {name.rpartition("/")[0]: {} for name in sorted(tree) if _is_manifest(name)}
    for name in sorted(tree):
        folder, _, base = name.rpartition("/")
        in_work = any(name[: slash.start()] in unpacked for slash in re.finditer("^|/", name))
        if (keep_strays and not in_work) or _looks_packed(name, tree[name]):
            yield from _in_file(prefix + name, tree[name], depth)
        elif folder in unpacked:
            unpacked[folder][base] = tree[name]
    for folder, files in unpacked.items():
        yield _packed((prefix + folder).rstrip("/") or ".", files)


def _in_file(path: str, opener: Opener, depth: int) -> Iterator[Found]:
    try:
        empty = True
        with opener() as file:
            names = names_in(file)
            if names and depth < DEEPEST and not _is_one_submission(path, names):
                for found in _in_archive(path, file, names, depth):
                    empty = False
                    yield found
        if empty:
            yield Found(path, read_all(opener))
    except UserError as error:
        yield Found(path, problem=str(error))


def _in_archive(path: str, file: IO[bytes], names: list[str], depth: int) -> Iterator[Found]:
    from_lms = _is_lms_download(path, names)
    several = sum(name.lower().endswith(".zip") or _is_manifest(name) for name in names)
    a_class = depth == 0 and (from_lms or (several > 1 and not sender_in(path)[0]))
    with (
        zipfile.ZipFile(file) if a_class else open_archive(file, THE_FILE, MOST_FILES, MOST_BYTES) as archive
    ):
        tree = (
            download_tree(archive, file.seek(0, io.SEEK_END), THE_FILE) if a_class else archive_tree(archive)
        )
        # One student's ZIPs in ZIPs could otherwise multiply into millions of rows.
        inside = _in_tree(tree, f"{path}/", depth + 1, keep_strays=from_lms)
        for count, found in enumerate(inside):
            if count == (MOST_IN_DOWNLOAD if a_class else MOST_IN_ONE_FILE):
                raise UserError(f"{THE_FILE}: holds more than {count} files to grade. Unpack it first.")
            yield found


def _is_manifest(name: str) -> bool:
    return name.rpartition("/")[2] == MANIFEST_FILE


def _is_lms_download(path: str, names: list[str]) -> bool:
    return not sender_in(path)[0] and any(sender_in(name)[0] for name in names)


def _is_one_submission(path: str, names: list[str]) -> bool:
    zips = any(name.lower().endswith(".zip") for name in names)
    return sum(map(_is_manifest, names)) == 1 and not zips and not _is_lms_download(path, names)


def _looks_packed(name: str, opener: Opener) -> bool:
    if name.lower().endswith(".zip"):
        return True
    with suppress(UserError), opener() as file:
        return any(map(_is_manifest, names_in(file)))
    return False


def _packed(path: str, files: Tree) -> Found:
    """Work that arrived unpacked, as the ZIP that it once was."""
    contents, size = {}, 0
    try:
        for name, opener in files.items():
            contents[name] = read_all(opener)
            check_size(size := size + len(contents[name]))
    except UserError as error:
        return Found(path, problem=str(error))
    return Found(path, make_archive(contents))

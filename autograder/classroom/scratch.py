"""Keeps the bulky parts of a large class in a temporary file, until each is needed."""

import io
import pickle
import tempfile
import weakref
from contextlib import suppress
from dataclasses import dataclass
from typing import IO, Generic, TypeVar, cast

from autograder.errors import UserError
from autograder.io.files import MIB

T = TypeVar("T")
IN_MEMORY = MIB  # bytes; a small class needs no file


class Scratch:
    """The file has no name, so only what `put` wrote is unpickled, and a kill leaves nothing behind."""

    def __init__(self) -> None:
        self.file = tempfile.SpooledTemporaryFile(IN_MEMORY)  # noqa: SIM115
        weakref.finalize(self, _discard, self.file)

    def put(self, value: T) -> "Kept[T]":
        data = pickle.dumps(value)
        try:
            start = self.file.seek(0, io.SEEK_END)
            self.file.write(data)
            self.file.flush()  # so that a full disk shows here
        except OSError as error:
            raise UserError(
                f"cannot write a temporary file: {error.strerror}. Free some space, or set TMPDIR to a "
                "folder that has some, and grade again."
            ) from error
        return Kept(self, start, len(data))


def _discard(file: IO[bytes]) -> None:
    with suppress(OSError):  # Closing tries a failed write again.
        file.close()


@dataclass(frozen=True, slots=True)
class Kept(Generic[T]):
    scratch: Scratch
    start: int
    size: int

    def get(self) -> T:
        self.scratch.file.seek(self.start)
        return cast(T, pickle.loads(self.scratch.file.read(self.size)))

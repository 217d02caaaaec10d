"""Packs the running Switchbook as a wheel without solutions, from a checkout or an installation alike.

Students and Gradescope thereby get the very checks that the instructor grades with.
"""

import base64
import hashlib
import importlib.metadata
from pathlib import Path
from typing import Final

import autograder
import switchbook
from autograder import __version__
from autograder.exercises.handout import is_public
from autograder.io.archive import make_archive
from autograder.io.locate import bundled

WHEEL_NAME = f"switchbook-{__version__}-py3-none-any.whl"
BUNDLED: Final = ("asm", "c", "exercises", "book")
_INFO = f"switchbook-{__version__}.dist-info"
_WHEEL = "Wheel-Version: 1.0\nGenerator: switchbook\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
_BY_PRODUCTS = (".", "__pycache__", "_build", "bundled")


def make_wheel() -> bytes:
    folders = {module.__name__: Path(str(module.__file__)).parent for module in (autograder, switchbook)}
    folders |= {f"autograder/bundled/{name}": bundled(name) for name in BUNDLED}
    files = {}
    for target, folder in folders.items():
        for file in sorted(folder.rglob("*")):
            relative = file.relative_to(folder)
            secret = folder == bundled("exercises") and not is_public(relative)
            if (
                file.is_file()
                and not secret
                and not any(part.startswith(_BY_PRODUCTS) for part in relative.parts)
            ):
                files[f"{target}/{relative.as_posix()}"] = file.read_bytes()
    for entry in importlib.metadata.files("switchbook") or ():
        wanted = entry.name in ("METADATA", "entry_points.txt") or "licenses" in entry.parts
        if entry.parts[0].endswith(".dist-info") and wanted:
            files["/".join([_INFO, *entry.parts[1:]])] = entry.read_binary()
    files[f"{_INFO}/WHEEL"] = _WHEEL.encode()
    record = [f'"{name}",sha256={_checksum(data)},{len(data)}\n' for name, data in files.items()]
    files[f"{_INFO}/RECORD"] = "".join([*record, f"{_INFO}/RECORD,,\n"]).encode()
    return make_archive(files)


def _checksum(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()

"""From bytes to text, however the file was saved, and other people's text made safe to show."""

import codecs
import math
import re

from charset_normalizer import from_bytes

from autograder.errors import UserError

# Likeliest first. The library's own ranking takes short UTF-8 texts, such as one Cyrillic name, for
# Windows-1252, so it decides only the byte order of UTF-16 without a mark.
_RANKS = {"utf_8": 0, "utf_16": 0, "utf_32": 0, "cp1252": 1, "latin_1": 2, "utf_16_le": 3, "utf_16_be": 3}
_PADDING = "\x00\x1a"  # The second is the end-of-file mark of DOS.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_LAYOUT = re.compile("[\t\n\u2028\u2029\u202a-\u202e\u2066-\u2069]")  # breaks a line, or turns it around
LONGEST_TEXT = 3000


def decode(data: bytes, source: str) -> str:
    """The text, without its byte-order mark and with every line ending in \\n. Errors name `source`."""
    text = data.decode(encoding_of(data)).rstrip(_PADDING)
    if "\x00" in text:
        raise UserError(
            f"{source}: holds binary data, or text that is cut short. Save it as plain text, CSV or xlsx."
        )
    return re.sub("\r\r\n|\r\n?", "\n", text).replace("\ufeff", "")  # The first comes of converting twice.


def encoding_of(data: bytes) -> str:
    """The codec that reads these bytes, and that writes them back with the same mark."""
    matches = from_bytes(data, cp_isolation=list(_RANKS), threshold=math.inf, preemptive_behaviour=False)
    fitting = (name for match in matches for name in match.could_be_from_charset)
    best = min(fitting, key=lambda name: ("\x00" in data.decode(name).rstrip(_PADDING), _RANKS[name]))
    return "utf-8-sig" if best == "utf_8" and matches[0].bom else codecs.lookup(best).name


def without_controls(text: str) -> str:
    """Without what would break XML or steer a terminal. Lines and tabs stay."""
    return _CONTROLS.sub(" ", text)


def on_one_line(text: str) -> str:
    return _LAYOUT.sub(" ", without_controls(text))


def printable(text: str, limit: int = 60) -> str:
    """On one line, and cut short."""
    shown = on_one_line(text[: limit + 1])
    return shown if len(shown) <= limit else shown[: limit - 1] + "…"


def one_line(text: str) -> str:
    """The same for a whole paragraph, with single spaces."""
    return printable(" ".join(text.split()), LONGEST_TEXT)

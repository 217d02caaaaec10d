"""From bytes to text, however the file was saved."""

import codecs
import re

from autograder.errors import UserError

# UTF-32 first: its little-endian mark begins with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# From the stand-ins that surrogateescape leaves for bytes that are not UTF-8.
_AS_WINDOWS = {0xDC00 + byte: bytes([byte]).decode("cp1252", "replace") for byte in range(128, 256)}
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def encoding_of(data: bytes) -> str:
    """The codec that reads these bytes, and that writes them back with the same mark."""
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows by the zero byte in every Latin letter.
    even, odd = data[:512:2], data[1:512:2]
    if odd.count(0) > len(odd) / 2 and even.count(0) < len(even) / 4:
        return "utf-16-le"
    if even.count(0) > len(even) / 2 and odd.count(0) < len(odd) / 4:
        return "utf-16-be"
    try:
        data.decode("utf-8")
    except UnicodeDecodeError:
        return "cp1252"
    return "utf-8"


def decode(data: bytes, source: str) -> str:
    """The text, without its byte-order mark and with every line ending in \\n. Errors name `source`."""
    encoding = encoding_of(data)
    if encoding in ("cp1252", "utf-8-sig"):
        # Byte by byte, because a file pasted together from two editors may hold both encodings.
        text = data.decode("utf-8-sig", "surrogateescape").translate(_AS_WINDOWS)
    else:
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError as error:
            raise UserError(
                f"{source}: byte {error.start}: the {encoding.upper()} text is damaged or cut short. "
                "Save it again as UTF-8."
            ) from error
    text = text.rstrip("\x00\x1a")  # padding, and the end-of-file mark of DOS
    if "\x00" in text:
        raise UserError(f"{source}: holds binary data, not text. Save it as plain text, CSV or xlsx.")
    for line_end in ("\r\r\n", "\r\n", "\r"):  # The first comes of converting twice.
        text = text.replace(line_end, "\n")
    return text.replace("\ufeff", "")


def printable(text: str, limit: int = 60) -> str:
    """Somebody's text, made short and safe for one line of a terminal."""
    shown = _CONTROL.sub(" ", text[: limit + 1])
    return shown if len(shown) <= limit else shown[: limit - 1] + "…"

"""What the readers of tool output share."""

import re
import unicodedata

from autograder.io.numbers import NumberError, parse_number

LONGEST_LINE = 400  # Tools print shorter ones, and the patterns stay quick.
_COLOUR = re.compile(r"\x1b\[[0-9;?]{0,20}[A-Za-z]")
_QUOTING = re.compile(r"^(?: {0,8}>)+")


class LineError(ValueError):
    def __init__(self, index: int, problem: str) -> None:
        super().__init__(f"line {index + 1}: {problem}")


def clean_lines(text: str) -> list[str]:
    """Without colours or mail quoting, and with plain spaces. Columns keep their alignment."""
    lines = (_COLOUR.sub("", line[:LONGEST_LINE]) for line in text.split("\n"))
    return [_QUOTING.sub("", unicodedata.normalize("NFKC", line)).rstrip() for line in lines]


def decimal(text: str, index: int) -> float:
    """A number from printf's %f, where the last point or comma is the locale's decimal mark."""
    try:
        return parse_number(text, "," if text.rfind(",") > text.rfind(".") else ".")
    except NumberError as error:
        raise LineError(index, f"{error}, or paste the output unchanged.") from error


def whole(text: str, index: int) -> float:
    """A count, in which a point or comma before three digits can only mark thousands."""
    grouped = re.fullmatch(r"[0-9]{1,3}(?:[.,'’ ][0-9]{2,4})*[.,'’ ][0-9]{3}", text)
    return decimal(re.sub("[^0-9]", "", text) if grouped else text, index)

"""Numbers with units, as people type them: `1,5 µs`, `≈ 2.4 GHz`, `12 %`, `3×`."""

import re
import unicodedata
from dataclasses import dataclass

from autograder.io.numbers import NumberError, parse_number
from autograder.io.text import printable
from autograder.io.units import size_of

_COUNT_PREFIXES = {"k": 1e3, "m": 1e6}
_MULTIPLES = {"thousand": 1e3, "million": 1e6, "billion": 1e9}
_AMOUNT = re.compile(
    r"(?:about|approx\.?|ca\.?|[~≈])? ?([-+−–]? ?[.,]?[0-9][0-9.,'’ _]*(?:e[-+]?\d+)?) ?"
    r"(thousand|million|billion)? ?(%|×|[^\W\d]*)"
    r"\.?(?: ?(?:per |/|\(|each\b).*| cent)?"
)
_WORKING = re.compile(r"[0-9] ?[a-zμ]{0,2}\)? ?[-+−–*×·/÷] ?\(?[0-9]")


@dataclass(frozen=True)
class Amount:
    value: float  # in the question's unit
    rounding: float  # half of the last digit that was typed


def parse_amounts(text: str, unit: str) -> list[Amount]:
    """What the text may mean: `1,234` has two readings. A bare number is in `unit`. Raises NumberError."""
    result = re.split(r"[=≈]", text)[-1]  # the working may stand in front
    result = re.sub("(?<=[0-9])(?=[⁻⁰¹²³⁴-⁹])", "^", result)
    plain = " ".join(unicodedata.normalize("NFKC", result[:200]).lower().strip(" \"'“”„\u2018’`*").split())
    plain = re.sub(r" ?[x×*·] ?10\^", "e", plain).replace("e−", "e-")
    match = _AMOUNT.fullmatch(plain)
    if not match and _WORKING.search(plain):
        raise NumberError(f"'{printable(text, 40)}' needs its result: add = and the number that it gives")
    if not match:
        raise NumberError(
            f"'{printable(text, 40)}' is not a number. Write one such as {f'12.5 {unit}'.strip()}"
        )
    number, scale = match[1].strip(), _MULTIPLES.get(match[2], 1) * _scale(match[3], unit)
    values = dict.fromkeys(parse_number(number, mark) for mark in (".," if "," in number else "."))
    return [Amount(value * scale, _half_last_digit(number, value) * scale) for value in values]


def _scale(typed: str, unit: str) -> float:
    wanted = unicodedata.normalize("NFKC", unit).lower()
    if not typed or typed in (wanted, wanted.removesuffix("s"), wanted.removesuffix("es")):
        return 1
    given, asked = size_of(typed), size_of(wanted)
    if not asked and (not given or typed in _COUNT_PREFIXES):  # a count of things
        return _COUNT_PREFIXES.get(typed, 1)
    if given and asked and given[0] == asked[0]:
        return given[1] / asked[1]
    remedy = f"Give it in {unit}, or as a plain number" if unit else "Give a plain number"
    raise NumberError(f"the unit '{printable(typed, 20)}' does not fit this question. {remedy}")


def _half_last_digit(number: str, value: float) -> float:
    """Zeros at the end of a whole number may be rounding: 1200 stands for 1150 to 1250."""
    mantissa = number.partition("e")[0]
    digits = re.sub(r"\D", "", mantissa).lstrip("0")
    if value == int(value) and not re.search(r"[.,]\d{1,2}$", mantissa):
        digits = digits.rstrip("0")
    return abs(value) / float(digits) / 2 if digits else 0

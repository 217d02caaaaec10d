"""Numbers with units, as people type them: `1,5 µs`, `≈ 2.4 GHz`, `12 %`, `3×`."""

import re
import unicodedata
from dataclasses import dataclass

from autograder.io.numbers import NumberError, parse_number
from autograder.io.text import printable
from autograder.io.units import NS_PER_UNIT

_TIMES = NS_PER_UNIT | {"μs": 1e3, "min": 6e10}
_TIME_WORDS = {"nano": 1, "micro": 1e3, "milli": 1e6, "": 1e9}
_SCALES: tuple[dict[str, float], ...] = (
    _TIMES
    | {f"{short}ec": size for short, size in _TIMES.items() if short.endswith("s")}
    | {f"{prefix}second": size for prefix, size in _TIME_WORDS.items()},
    {"hz": 1, "khz": 1e3, "mhz": 1e6, "ghz": 1e9},
    {"b": 1, "byte": 1} | {f"{k}{b}": 1024**n for n, k in enumerate("kmg", 1) for b in ("", "b", "ib")},
    {"%": 1, "percent": 1},
    {"time": 1, "x": 1, "×": 1, "fold": 1},
)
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
    def size(word: str, scales: dict[str, float]) -> float | None:
        return scales.get(word) or (scales.get(word.removesuffix("s")) if len(word) > 3 else None)

    wanted = unicodedata.normalize("NFKC", unit).lower()
    if not typed or typed in (wanted, wanted.removesuffix("s"), wanted.removesuffix("es")):
        return 1
    if not any(size(wanted, scales) for scales in _SCALES):  # a count of things
        if typed in _COUNT_PREFIXES:
            return _COUNT_PREFIXES[typed]
        if not any(size(typed, scales) for scales in _SCALES):
            return 1
    for scales in _SCALES:
        given, asked = size(typed, scales), size(wanted, scales)
        if given and asked:
            return given / asked
    remedy = f"Give it in {unit}, or as a plain number" if unit else "Give a plain number"
    raise NumberError(f"the unit '{printable(typed, 20)}' does not fit this question. {remedy}")


def _half_last_digit(number: str, value: float) -> float:
    """Zeros at the end of a whole number may be rounding: 1200 stands for 1150 to 1250."""
    mantissa = number.partition("e")[0]
    digits = re.sub(r"\D", "", mantissa).lstrip("0")
    if value == int(value) and not re.search(r"[.,]\d{1,2}$", mantissa):
        digits = digits.rstrip("0")
    return abs(value) / float(digits) / 2 if digits else 0

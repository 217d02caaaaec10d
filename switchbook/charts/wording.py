"""Phrases that charts and reports share."""

import re

from autograder.results.record import NotMeasured


def with_units_attached(text: str) -> str:
    """So that no line breaks between a number and its unit."""
    return re.sub(r"(?<=\d) (?=(?:[nµm]?s|[KM]iB|B)\b)", "\N{NO-BREAK SPACE}", text)


def why_missing(gap: NotMeasured) -> str:
    return f"{gap.reason.rstrip('.')}. {gap.remedy}".strip()

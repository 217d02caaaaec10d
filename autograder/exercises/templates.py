"""Fills a variant into an assignment's texts."""

from collections.abc import Mapping
from functools import cache

from jinja2 import Environment, StrictUndefined, Template, TemplateError

from autograder.errors import UserError
from autograder.io.formatting import rounded

_JINJA = Environment(
    undefined=StrictUndefined, keep_trailing_newline=True, trim_blocks=True, lstrip_blocks=True
)
_JINJA.filters["digits"] = lambda number, count=3: f"{rounded(number, count):.12g}"  # significant ones


@cache
def _compiled(template: str) -> Template:
    return _JINJA.from_string(template)


def fill_in(template: str, values: Mapping[str, object], source: str) -> str:
    try:
        return _compiled(template).render(values)
    except TemplateError as error:
        raise UserError(f"{source}: {error}. The assignment's author must put that right.") from error

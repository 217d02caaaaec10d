"""The outline of a lecture, book/chapters/NN-name.slides.yml. docs/outlines.md describes it for authors."""

from typing import Literal

import yaml
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from autograder.errors import UserError
from autograder.io.files import MIB, read_limited
from autograder.io.locate import bundled
from autograder.io.text import decode
from autograder.io.versioned import upgraded


class _Entry(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Code(_Entry):
    file: str
    names: tuple[str, ...] = ()
    start: str = ""
    stop: str = ""
    """With `start`, patterns for the first and the last line to show."""


class Demo(_Entry):
    commands: tuple[str, ...] = Field(min_length=1)
    watch: str
    otherwise: str


class Published(_Entry):
    figure: str
    source: str
    row: str
    machines: tuple[str, ...]


class Slide(_Entry):
    title: str
    notes: str
    say: str = ""
    """One sentence below the content."""
    let: dict[str, str] = {}
    """Short names for figures."""
    curves: tuple[str, ...] = ()
    """Those of a chart to show, if not all."""

    points: tuple[str, ...] = ()
    statement: str = ""
    predict: tuple[str, ...] = Field((), min_length=3, max_length=7)
    """The question, and then the answers to choose from."""
    table: tuple[tuple[str, ...], ...] = ()
    numbers: tuple[tuple[str, str], ...] = ()
    code: Code | None = None
    demo: Demo | None = None
    diagram: str = ""
    frames: str = ""
    """A recording of our kernel, whose key frames to show."""
    chart: str = ""
    bars: dict[str, str] = {}
    published: Published | None = None

    @model_validator(mode="after")
    def _one_idea(self) -> "Slide":
        contents = self.model_fields_set - {"title", "notes", "say", "let", "curves"}
        if len(contents) != 1:
            raise ValueError(f"a slide has one kind of content, and this has {len(contents)}")
        if not getattr(self, contents.pop()):
            raise ValueError("its content is empty")
        if len({len(row) for row in self.table}) > 1:
            raise ValueError("every row of a table needs the same number of cells")
        return self


class Outline(_Entry):
    version: Literal[1]
    title: str
    question: str
    notes: str
    slides: tuple[Slide, ...]


def read_outline(chapter: str) -> Outline:
    path = bundled("book") / "chapters" / f"{chapter}.slides.yml"
    return parse_outline(decode(read_limited(path, MIB), str(path)), str(path))


def parse_outline(text: str, source: str) -> Outline:
    try:
        # BaseLoader leaves every value as text, so that a cell reading `no` or `0.50` stays as typed.
        content = yaml.load(text, yaml.BaseLoader)
    except yaml.YAMLError as error:
        raise UserError(f"{source}: not valid YAML: {error}") from error
    if isinstance(content, dict) and str(content.get("version")).isdecimal():
        content = upgraded(content | {"version": int(content["version"])}, source, newest=1)
    try:
        return Outline.model_validate(content)
    except ValidationError as error:
        first = error.errors()[0]
        place = " ".join(str(step + 1 if isinstance(step, int) else step) for step in first["loc"])
        raise UserError(f"{source}: {place or 'top level'}: {first['msg']}. See docs/outlines.md.") from error

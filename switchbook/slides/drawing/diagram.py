"""One of the book's diagrams as PowerPoint shapes.

A picture of a tall diagram would shrink its labels with it. Shapes can be spread over a wide slide
while the labels stay large.
"""

from dataclasses import dataclass
from typing import Any
from xml.etree.ElementTree import Element, fromstring

from fontTools.pens.recordingPen import RecordingPen
from fontTools.svgLib.path import parse_path
from pptx.enum.shapes import MSO_SHAPE

from switchbook.present.diagrams import INK, PAPER, ROLES, Diagram
from switchbook.slides.drawing import text
from switchbook.slides.drawing.canvas import Align, Box, Canvas, describe, drawing_xml, fill_xml
from switchbook.slides.drawing.text import Run

MOST_STRETCH = 1.6
MOST_TEXT_GROWTH = 1.3  # beyond the vertical scale; more, and labels outgrow their boxes
COMMANDS = {"moveTo": "moveTo", "lineTo": "lnTo", "curveTo": "cubicBezTo", "qCurveTo": "quadBezTo"}


def draw_diagram(canvas: Canvas, box: Box, diagram: Diagram) -> None:
    root = fromstring(diagram.source)
    _, _, wide, tall = map(float, root.attrib["viewBox"].split())
    down = min(box.height / tall, box.width / wide)
    across = min(box.width / wide, down * MOST_STRETCH)
    frame = box.inset((box.width - wide * across) / 2, (box.height - tall * down) / 2)
    pen = _Pen(canvas, frame, across, down, min(across, down * _room_for_text(root)))
    shapes = [pen.draw(element) for element in root if _tag(element) != "desc"]
    describe(canvas.slide.shapes.add_group_shape(shapes), "Diagram", diagram.alt)


def _nominal_size(label: Element) -> int:
    return 12 if "small" in label.get("class", "").split() else 14


def _room_for_text(root: Element) -> float:
    """By how much the labels may grow before one touches the line below it."""
    labels = [(*_numbers(label, "x", "y"), _nominal_size(label)) for label in root.iterfind("{*}text")]
    spacings = [
        (below - y) / size for x, y, size in labels for at, below, _ in labels if at == x and below > y
    ]
    return min(MOST_TEXT_GROWTH, min(spacings, default=2) / 1.1)


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _numbers(element: Element, *names: str) -> list[float]:
    return [float(element.get(name, 0)) for name in names]


@dataclass(frozen=True)
class _Pen:
    canvas: Canvas
    frame: Box
    across: float
    down: float
    text_scale: float

    def draw(self, element: Element) -> Any:
        tag, classes = _tag(element), element.get("class", "").split()
        if "transform" in element.attrib:
            raise LookupError("slides cannot draw a diagram that uses `transform`")
        if tag == "text":
            return self._text(element, classes)
        if tag == "rect":
            *place, radius = _numbers(element, "x", "y", "width", "height", "rx")
            return self.canvas.rectangle(
                self._box(*place), *self._look(classes, filled=True), radius * self.down
            )
        if tag in ("circle", "ellipse"):
            x, y, r, rx, ry = _numbers(element, "cx", "cy", "r", "rx", "ry")
            rx, ry = rx or r * self.down / self.across, ry or r
            bounds = self.canvas.place(self._box(x - rx, y - ry, 2 * rx, 2 * ry))
            shape = self.canvas.slide.shapes.add_shape(MSO_SHAPE.OVAL, *bounds)
            self.canvas.style(shape, *self._look(classes, filled=True))
            return shape
        outlines = {
            "line": "M{} {}L{} {}".format(*_numbers(element, "x1", "y1", "x2", "y2")),
            "path": element.get("d"),
            "polyline": f"M{element.get('points')}",
            "polygon": f"M{element.get('points')}Z",
        }
        if tag not in outlines:
            raise LookupError(f"slides cannot draw a diagram that uses <{tag}>")
        return self._path(outlines[tag], *self._look(classes, filled=tag == "polygon"))

    def _box(self, x: float, y: float, wide: float, tall: float) -> Box:
        return Box(
            self.frame.left + x * self.across,
            self.frame.top + y * self.down,
            wide * self.across,
            tall * self.down,
        )

    def _colours(self, classes: list[str]) -> tuple[str, str]:
        theme = self.canvas.theme
        return next((ROLES[name][theme] for name in classes if name in ROLES), (INK[theme], PAPER[theme]))

    def _look(self, classes: list[str], *, filled: bool) -> tuple[str, str]:
        line, fill = self._colours(classes)
        stroke = self.canvas.line_xml(
            None if "band" in classes else line,
            3.5 if "thick" in classes else 1.75,
            dashed="dashed" in classes,
            arrow="arrow" in classes,
        )
        return fill_xml((line if "solid" in classes else fill) if filled else None), stroke

    def _path(self, outline: str | None, fill: str, stroke: str) -> Any:
        pen = RecordingPen()
        parse_path(outline, pen)
        xs, ys = zip(*(point for _, points in pen.value for point in points), strict=True)
        left, top, wide, tall = min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys)
        steps = ""
        for command, points in pen.value:
            places = "".join(
                f'<a:pt x="{round(100 * (x - left))}" y="{round(100 * (y - top))}"/>' for x, y in points
            )
            if tag := {**COMMANDS, "closePath": "close"}.get(command):
                steps += f"<a:{tag}>{places}</a:{tag}>"
        shape = self.canvas.rectangle(self._box(left, top, wide, tall), fill, stroke)
        path = f'<a:path w="{round(100 * wide) or 1}" h="{round(100 * tall) or 1}">{steps}</a:path>'
        geometry = drawing_xml(f"<a:custGeom><a:avLst/><a:pathLst>{path}</a:pathLst></a:custGeom>")
        shape.element.spPr.replace(shape.element.spPr.prstGeom, geometry)
        return shape

    def _text(self, element: Element, classes: list[str]) -> Any:
        pieces = [(element.text, classes)]
        for span in element:
            pieces += [(span.text, span.get("class", "").split() + classes), (span.tail, classes)]
        runs = [
            Run(words, "code" in own, "bold" in own, self._colours(own)[0]) for words, own in pieces if words
        ]
        nominal = _nominal_size(element)
        size = nominal * self.text_scale
        x, baseline = _numbers(element, "x", "y")
        anchor = self._box(x, baseline - 0.36 * nominal, 0, 0)
        align: Align = "ctr" if "middle" in classes else "r" if "end" in classes else "l"
        wide = text.width(runs, size) + size / 2
        left = anchor.left - wide * {"l": 0, "ctr": 0.5, "r": 1}[align]
        box = Box(left, anchor.top - size * text.LINE / 2, wide, size * text.LINE)
        return self.canvas.label(box, [runs], size, align)

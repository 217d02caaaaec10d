"""The template that is used when the instructor gives none: python-pptx's own, made wide and plain."""

import io
import re

import pptx
from pptx.enum.dml import MSO_THEME_COLOR
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.shapes.base import BaseShape
from pptx.slide import SlideLayout, SlideMaster
from pptx.util import Pt

from switchbook.charts.model import COLOURS, SUBDUED
from switchbook.present.diagrams import INK

NAVY = "#12395b"
KEPT = ("Title Slide", "Title and Content", "Title Only", "Blank")
# Left, top, width and height in points: title, body, date, footer, slide number.
MASTER = ((44, 18, 872, 68), (44, 94, 872, 414), (44, 512, 150, 22), (204, 512, 552, 22), (836, 512, 80, 22))
COVER = ((72, 110, 816, 150), (72, 284, 816, 190))


def house_template() -> bytes:
    presentation = pptx.Presentation()
    presentation.slide_width, presentation.slide_height = Pt(960), Pt(540)
    del presentation.element.sldSz.attrib["type"]
    master = presentation.slide_master
    for layout in [layout for layout in master.slide_layouts if layout.name not in KEPT]:
        master.slide_layouts.remove(layout)
    for shape, place in zip(master.placeholders, MASTER, strict=True):
        _move(shape, place)
    _set_theme(master)
    _set_type(master)
    _set_cover(master.slide_layouts[0])
    file = io.BytesIO()
    presentation.save(file)
    return file.getvalue()


def _move(shape: BaseShape, place: tuple[int, int, int, int]) -> None:
    shape.left, shape.top, shape.width, shape.height = map(Pt, place)


def _set_theme(master: SlideMaster) -> None:
    theme = master.part.part_related_by(RELATIONSHIP_TYPE.THEME)
    colours = {"dk1": INK["light"], "dk2": NAVY}
    colours |= {f"accent{number}": colour for number, colour in enumerate((*COLOURS, SUBDUED), 1)}
    xml = theme.blob.decode().replace('<a:latin typeface="Calibri"', '<a:latin typeface="Arial"')
    for name, colour in colours.items():
        entry = f'<a:{name}><a:srgbClr val="{colour[1:]}"/></a:{name}>'
        xml = re.sub(f"<a:{name}>.*?</a:{name}>", entry, xml, count=1, flags=re.DOTALL)
    theme.blob = xml.encode()


def _set_type(master: SlideMaster) -> None:
    (title,) = master.element.xpath("p:txStyles/p:titleStyle/a:lvl1pPr")
    title.set("algn", "l")
    (font,) = master.element.xpath("p:txStyles/p:titleStyle/a:lvl1pPr/a:defRPr")
    font.attrib.update({"sz": "3200", "b": "1"})
    font.find("{*}solidFill")[0].set("val", "tx2")
    master.element.xpath("p:txStyles/p:bodyStyle/a:lvl1pPr/a:defRPr")[0].set("sz", "2800")


def _set_cover(layout: SlideLayout) -> None:
    layout.background.fill.solid()
    layout.background.fill.fore_color.theme_color = MSO_THEME_COLOR.TEXT_2
    for shape, place, size, anchor in zip(layout.placeholders, COVER, (48, 28), "bt", strict=False):
        _move(shape, place)
        shape.element.xpath("p:txBody/a:bodyPr")[0].set("anchor", anchor)
        (styles,) = shape.element.xpath("p:txBody/a:lstStyle")
        styles[:] = [
            parse_xml(
                f'<a:lvl1pPr {nsdecls("a")} marL="0" indent="0" algn="l"><a:buNone/><a:defRPr sz="{size}00">'
                '<a:solidFill><a:schemeClr val="bg1"/></a:solidFill></a:defRPr></a:lvl1pPr>'
            )
        ]

"""Opens an instructor's .pptx or .potx as an empty presentation."""

import io
from collections import Counter
from pathlib import Path

import pptx
from pptx.opc.constants import CONTENT_TYPE
from pptx.presentation import Presentation
from pptx.slide import SlideLayout

from autograder.errors import UserError
from autograder.io.archive import as_archive, make_archive
from autograder.io.files import MIB, read_limited

LARGEST_FILE = 50 * MIB
LARGEST_UNPACKED = 200 * MIB
MOST_PARTS = 5000
TYPES = "[Content_Types].xml"
SAVE_AS = "Save it from PowerPoint, Keynote or LibreOffice as .pptx or .potx."


def read_template(path: Path) -> bytes:
    """A .pptx with the file's masters and layouts, and none of its slides."""
    data = read_limited(path, LARGEST_FILE)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise UserError(f"{path}: is in the old .ppt format, or has a password. {SAVE_AS} Set no password.")
    presentation = pptx.Presentation(_as_presentation(data, path))
    _put_main_master_first(presentation)
    _remove_slides(presentation)
    _number_placeholders(presentation)
    file = io.BytesIO()
    presentation.save(file)
    return file.getvalue()


def _as_presentation(data: bytes, path: Path) -> io.BytesIO:
    """A template or a show differs from a presentation only in one label, on which python-pptx insists."""
    archive = as_archive(io.BytesIO(data))
    if archive is None:
        raise UserError(f"{path}: is not a PowerPoint file, or is damaged. {SAVE_AS}")
    parts = archive.infolist()
    if len(parts) > MOST_PARTS or sum(part.file_size for part in parts) > LARGEST_UNPACKED:
        raise UserError(
            f"{path}: unpacks to more than {LARGEST_UNPACKED // MIB} MiB or {MOST_PARTS} parts. "
            "Delete its slides, which are not used, and save it again."
        )
    files = {part.filename: archive.read(part) for part in parts}
    types = files.get(TYPES, b"")
    if b"macroEnabled.main" in types:
        raise UserError(f"{path}: holds macros, which every deck would inherit. {SAVE_AS}")
    for label in (CONTENT_TYPE.PML_TEMPLATE_MAIN, CONTENT_TYPE.PML_SLIDESHOW_MAIN):
        types = types.replace(label.encode(), CONTENT_TYPE.PML_PRESENTATION_MAIN.encode())
    if CONTENT_TYPE.PML_PRESENTATION_MAIN.encode() not in types:
        raise UserError(f"{path}: holds no PowerPoint presentation. {SAVE_AS}")
    return io.BytesIO(make_archive(files | {TYPES: types}))


def _put_main_master_first(presentation: Presentation) -> None:
    """The first is often a cover's artwork. The sample slides after the cover show which is for content."""
    uses = Counter(slide.slide_layout.slide_master.part.partname for slide in list(presentation.slides)[1:])
    masters = presentation.element.get_or_add_sldMasterIdLst()
    masters[:] = sorted(
        masters, key=lambda master: -uses[presentation.part.related_part(master.rId).partname]
    )


def _number_placeholders(presentation: Presentation) -> None:
    """LibreOffice gives a body the same number as its title, and it would then take the title's place."""
    for layout in layouts(presentation):
        unnumbered = "//p:ph[sum(@idx) = 0 and not(@type = 'title' or @type = 'ctrTitle')]"
        for number, placeholder in enumerate(layout.element.xpath(unnumbered), 900):
            placeholder.set("idx", str(number))


def layouts(presentation: Presentation) -> list[SlideLayout]:
    return [layout for master in presentation.slide_masters for layout in master.slide_layouts]


def _remove_slides(presentation: Presentation) -> None:
    """Sections and custom shows go too: PowerPoint calls a file damaged if they name slides that are gone."""
    lists = "p:sldIdLst/* | p:custShowLst | p:extLst/p:ext[*[local-name() = 'sectionLst']]"
    for element in presentation.element.xpath(lists):
        element.getparent().remove(element)
    for key, relation in list(presentation.part.rels.items()):
        if relation.reltype.endswith(("/slide", "/viewProps")):  # the view's settings can list slides
            presentation.part.rels.pop(key)
    # These describe the template, and would misdescribe the deck.
    for key, relation in list(presentation.part.package._rels.items()):
        if relation.reltype.endswith(("/thumbnail", "/core-properties", "/extended-properties")):
            presentation.part.package.drop_rel(key)

"""Gives the drawings in book/diagrams their shared look. The files hold shapes and class names only."""

import re
from dataclasses import dataclass
from html import unescape
from typing import Literal

from autograder.io.locate import bundled

Theme = Literal["light", "dark"]
THEMES: tuple[Theme, ...] = ("light", "dark")

# Line and fill for each role. The hues are Okabe and Ito's, which colour-blind readers can tell apart.
ROLES = {
    "user": {"light": ("#0072b2", "#e1f0fa"), "dark": ("#56b4e9", "#16303f")},
    "kernel": {"light": ("#b85000", "#fdebdc"), "dark": ("#f0a04b", "#3d2a14")},
    "other": {"light": ("#00795a", "#dff5ed"), "dark": ("#3fc9a2", "#12352c")},
    "accent": {"light": ("#a8467f", "#f9e6f1"), "dark": ("#e69cc6", "#3c2232")},
    "muted": {"light": ("#5f6875", "#eef0f3"), "dark": ("#a2abb8", "#272d36")},
}
INK = {"light": "#222832", "dark": "#dde2e8"}
PAPER = {"light": "#ffffff", "dark": "#14181e"}


@dataclass(frozen=True)
class Diagram:
    source: str

    @property
    def alt(self) -> str:
        """The drawing's own <desc>."""
        found = re.search(r"<desc>(.+?)</desc>", self.source, re.DOTALL)
        if not found:
            raise LookupError("a diagram needs a <desc> that says in words what it shows")
        return " ".join(unescape(found[1]).split())

    def svg(self, theme: Theme) -> str:
        return self.source.replace("</desc>", f"</desc>{_style(theme)}", 1)


def read_diagram(name: str) -> Diagram:
    return Diagram((bundled("book") / "diagrams" / f"{name}.svg").read_text(encoding="utf-8"))


def _style(theme: Theme) -> str:
    ink, paper = INK[theme], PAPER[theme]
    rules = [
        f"text{{font-family:'DejaVu Sans',Verdana,sans-serif;font-size:14px;fill:{ink}}}",
        f"rect,circle,ellipse,polygon{{fill:{paper};stroke:{ink};stroke-width:1.5}}",
        f"line,path,polyline{{fill:none;stroke:{ink};stroke-width:1.5}}",
        ".code{font-family:'DejaVu Sans Mono',Menlo,Consolas,monospace}.small{font-size:12px}",
        ".bold{font-weight:bold}.middle{text-anchor:middle}.end{text-anchor:end}",
        ".dashed{stroke-dasharray:5 4}.thick{stroke-width:3}.arrow{marker-end:url(#ink)}",
        f"circle.solid,rect.solid,polygon.solid{{fill:{ink}}}",
    ]
    markers = [_arrowhead("ink", ink)]
    for role, colours in ROLES.items():
        line, fill = colours[theme]
        rules += [
            f"rect.{role},circle.{role},ellipse.{role},polygon.{role}{{fill:{fill};stroke:{line}}}",
            f"line.{role},path.{role},polyline.{role}{{stroke:{line}}}",
            f"text.{role},tspan.{role},.{role}.solid{{fill:{line}}}",
            f".{role}.arrow{{marker-end:url(#{role})}}",
        ]
        markers.append(_arrowhead(role, line))
    rules.append("rect.band{stroke:none}")
    return f"<style>{''.join(rules)}</style><defs>{''.join(markers)}</defs>"


def _arrowhead(name: str, colour: str) -> str:
    return (
        f'<marker id="{name}" viewBox="0 0 10 10" refX="9" refY="5" markerWidth="10" markerHeight="10" '
        f'markerUnits="userSpaceOnUse" orient="auto">'
        f'<path d="M0 1 10 5 0 9z" style="fill:{colour};stroke:none"/></marker>'
    )

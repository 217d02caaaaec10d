"""Joins the built pages into one document for paper: nothing folded, and the answers at the back."""

import posixpath
from collections.abc import Mapping
from html import escape
from pathlib import Path
from urllib.parse import urlsplit

from bs4 import BeautifulSoup, Tag

from autograder import __version__
from autograder.io.locate import bundled
from switchbook.book.sources import contents

SCREEN_ONLY = (
    ".headerlink, .only-dark, .toctree-wrapper, .machine, .sd-tab-set > input, .sd-stretched-link, script"
)


class Printable:
    def __init__(self, pages: Path, credit: str) -> None:
        self.credit = credit
        self.articles: list[Tag] = []
        self.contents: list[str] = []
        self.results: dict[str, str] = {}  # the id of each prediction's result, and the prediction's
        answers = []
        for part, names in contents().items():
            self.contents.append(f"<h3>{escape(part)}</h3>" if part else "")
            for name in names:
                article = _article(pages, name)
                self._link_results(article)
                answers.append(_take_answers(article))
                self._add(article)
        self._add(_parse(f'<article id="answers"><h1>Answers</h1>{"".join(answers)}</article>'))

    def html(self, page_of: Mapping[str, int], overleaf: set[str]) -> str:
        """`page_of` comes from an earlier printing. The results in `overleaf` start a new page."""
        rules = [
            (bundled("book") / "print.css").read_text(encoding="utf-8"),
            f"@page {{ @bottom-left {{ content: {_css_string(self.credit)} }} }}",
            *(f"#{result} {{ break-before: page }}" for result in overleaf),
            *(f'a.page[href="#{id_}"]::after {{ content: "{page}" }}' for id_, page in page_of.items()),
        ]
        for number, article in enumerate(self.articles):
            title = _css_string(_title(article))
            rules.append(f"#{article['id']} {{ page: part{number} }}")
            rules.append(f"@page part{number} {{ @top-right {{ content: {title} }} }}")
        return (
            '<!doctype html><html lang="en" data-theme="light"><meta charset="utf-8">'
            '<title>Switchbook</title><link rel="stylesheet" href="pygments.css">'
            f"<style>{''.join(rules)}</style>"
            '<header class="cover"><p class="name">Switchbook</p>'
            "<p class=subject>A workbook on what system calls and context switches cost</p>"
            f"<p>{escape(self.credit)}</p><p>Version {__version__}. Text under CC BY 4.0.</p></header>"
            f"<nav><h1>Contents</h1>{''.join(self.contents)}</nav>{''.join(map(str, self.articles))}</html>"
        )

    def _add(self, article: Tag) -> None:
        self.articles.append(article)
        self.contents.append(_entry(article["id"], _title(article), "chapter"))
        for heading in article.select("section > h2:has(.section-number)"):
            assert heading.parent
            # A section can open at the foot of the page before its heading, so links go to the heading.
            heading["id"] = heading.parent.attrs.pop("id")
            for label in heading.find_previous_siblings("span"):
                heading.insert(0, label.extract())
            self.contents.append(_entry(heading["id"], heading.get_text(), "section"))

    def _link_results(self, article: Tag) -> None:
        waiting = None
        for number, box in enumerate(article.select(".predict, details.result")):
            box["id"] = f"{article['id']}--box{number}"
            if box.name != "details":
                waiting = box
                continue
            _unfold(box)
            box.insert(0, _parse('<p class="admonition-title">Result</p>'))
            if waiting:
                waiting.append(_parse(f'<p class="onward">The result is on page {_page(box["id"])}.</p>'))
                box.append(
                    _parse(f'<p class="onward">Your prediction is on page {_page(waiting["id"])}.</p>')
                )
                self.results[str(box["id"])] = str(waiting["id"])
                waiting = None


def _article(pages: Path, name: str) -> Tag:
    """One page's own content, with ids and links that stay apart from those of other pages."""
    article = BeautifulSoup((pages / f"{name}.html").read_bytes(), "html.parser").select(
        "article.bd-article"
    )[0]
    for element in article.select(SCREEN_ONLY):
        element.extract()
    for element in article.select("[id]"):
        element["id"] = _anchor(name, str(element["id"]))
    article["id"] = _anchor(name)
    folder = posixpath.dirname(name)
    for link in article.select("a[href]"):
        address = urlsplit(str(link["href"]))
        if not address.scheme:
            target = posixpath.normpath(posixpath.join(folder, address.path)) if address.path else name
            link["href"] = "#" + _anchor(target.removesuffix(".html"), address.fragment)
    for image in article.select("img"):
        image["src"] = posixpath.normpath(posixpath.join(folder, str(image["src"])))
    for tabs in article.select(".sd-tab-set"):
        for label, content in zip(tabs.select("label"), tabs.select(".sd-tab-content"), strict=True):
            content.insert(0, label.extract())  # so that no page ends between the two
    return article


def _take_answers(article: Tag) -> str:
    answers = article.select("details.answer")
    if not answers:
        return ""
    anchor = f"{article['id']}--answers"
    answers[-1].insert_after(_parse(f'<p class="onward">The answers are on page {_page(anchor)}.</p>'))
    items = "".join(f"<li>{_unfold(answer.extract())}</li>" for answer in answers)
    return f'<h2 id="{anchor}">{escape(_title(article))}</h2><ol>{items}</ol>'


def _unfold(details: Tag) -> Tag:
    details.select("summary")[0].extract()
    details.name = "div"
    return details


def _anchor(page: str, fragment: str = "") -> str:
    return page.replace("/", "-") + (f"--{fragment}" if fragment else "")


def _title(article: Tag) -> str:
    return article.select("h1")[0].get_text()


def _page(anchor: object) -> str:
    return f'<a class="page" href="#{anchor}"></a>'


def _entry(anchor: object, title: str, kind: str) -> str:
    return f'<a class="page {kind}" href="#{anchor}"><span>{escape(title)}</span></a>'


def _parse(html: str) -> Tag:
    return BeautifulSoup(html, "html.parser").select("*")[0]


def _css_string(text: str) -> str:
    return '"' + "".join(c if c.isalnum() else f"\\{ord(c):06x}" for c in text) + '"'

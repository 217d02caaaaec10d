"""Puts problems together by a seed, and writes the sheet and its key."""

import hashlib
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path
from random import Random

from autograder.io.files import write_atomically
from switchbook.present.page import render_page
from switchbook.problems import costs, flaws, ticks
from switchbook.problems.model import Problem

TOPICS: dict[str, Callable[[Random], list[Problem]]] = {
    "ticks": lambda random: [ticks.conversion(random), ticks.resolution(random)],
    "direct": lambda random: [costs.direct(random)],
    "indirect": lambda random: [costs.indirect(random)],
    "flaws": lambda random: [flaws.as_problem(report) for report in flaws.draw_reports(random)],
}


@dataclass(frozen=True)
class Sheet:
    seed: str
    variant: int = 1
    topics: Collection[str] = tuple(TOPICS)

    def random(self, topic: str) -> Random:
        """One stream for each topic, so that leaving a topic out does not change the others."""
        return Random(f"{self.seed}/{self.variant}/{topic}")

    @property
    def problems(self) -> list[Problem]:
        chosen = [topic for topic in TOPICS if topic in self.topics]
        return [problem for topic in chosen for problem in TOPICS[topic](self.random(topic))]

    @property
    def code(self) -> str:
        """Pairs a sheet with its key. The seed is not on the sheet: whoever has it can print the key."""
        identity = "/".join((self.seed, *(topic for topic in TOPICS if topic in self.topics)))
        return f"{hashlib.sha256(identity.encode()).hexdigest()[:6]}-{self.variant}"


def write_sheet(sheet: Sheet, folder: Path) -> list[Path]:
    """The sheet and the key, under names that no pattern for the one also matches for the other."""
    paths = [folder / f"{name}-{sheet.code}.html" for name in ("sheet", "key")]
    for path, is_key in zip(paths, (False, True), strict=True):
        page = render_page(Path(__file__).with_name("sheet.html"), sheet=sheet, is_key=is_key)
        write_atomically(path, page)
    return paths

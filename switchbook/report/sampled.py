"""What the report says of the sampled stacks."""

from dataclasses import dataclass

from autograder.results.record import Stacks
from switchbook.present.flame import Flame
from switchbook.present.profiles import busiest, roads_into, sampled_flame

TITLES = {"syscall": "The getppid loop", "pipe": "The pipe ping-pong"}
MOST_NAMED = 5
LEAST_ROAD = 0.005  # Below this share it is a stray preemption, not a part of the loop.


@dataclass(frozen=True)
class Graph:
    """The names stand in words too, since a page without a script cannot zoom."""

    title: str
    flame: Flame
    busiest: dict[str, float]
    roads: dict[tuple[str, str], float]  # into `schedule`


def graphs_of(stacks: Stacks) -> list[Graph]:
    return [
        Graph(
            TITLES[loop],
            sampled_flame(folded),
            busiest(folded, MOST_NAMED),
            {road: share for road, share in roads_into(folded, "schedule").items() if share >= LEAST_ROAD},
        )
        for loop, folded in stacks.folded.items()
    ]

"""The key frames of a path through our kernel, as a table in which each change stands out."""

from collections.abc import Sequence

from switchbook.present.replay import Frame
from switchbook.slides.drawing import blocks
from switchbook.slides.drawing.canvas import Box, Canvas

HEADER = ("Step", "Instruction", "Mode", "Stack", "Address space")
COLUMNS = {"mode": 2, "stack": 3, "space": 4}


def draw_frames(canvas: Canvas, box: Box, frames: Sequence[Frame]) -> None:
    changes = {(row, COLUMNS[what]) for row, frame in enumerate(frames, 1) for what in frame.switched}
    blocks.table(canvas, box, [HEADER, *map(_row, frames)], stressed=changes)


def frames_in_words(frames: Sequence[Frame]) -> str:
    """For the speaker's notes: the comments, for which the slide has no room."""
    lines = [
        f"Step {frame.step}, {frame.line.file}:{frame.line.number}, {frame.cause}: {frame.line.comment}"
        for frame in frames
        if frame.step is not None
    ]
    return "\n".join(["Each row is the machine after its instruction.", *lines])


def _row(frame: Frame) -> tuple[str, ...]:
    state = frame.state
    where = (state.mode, f"task {state.stack.task}, {state.stack.kind}", state.space.name)
    if frame.step is None:
        return ("", "At the start", *where)
    return (str(frame.step), frame.cause if frame.interrupted else f"`{frame.cause}`", *where)

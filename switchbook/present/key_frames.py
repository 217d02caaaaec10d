"""The few frames of a replay that tell its story where nobody can step: on paper, and on a slide."""

from switchbook.present.replay import Frame, Replay


def key_frames(path: Replay) -> list[Frame]:
    """The start, and each step that changes the mode, the stack or the address space.

    If none does, as in the vDSO, that is the story, and it takes every step to show it.
    """
    start, *steps = path.frames
    return [start, *([frame for frame in steps if frame.switched] or steps)]

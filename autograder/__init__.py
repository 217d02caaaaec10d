"""Reads measurements and judges them. Needs no compiler and no plotting library."""

from autograder import aliases

__all__ = ["api"]
__version__ = "1.1.0"

aliases.install(globals())

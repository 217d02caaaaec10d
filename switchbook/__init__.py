"""The command line: builds and runs the programs, and presents what they measured."""

from autograder import aliases

__all__ = ["api"]


aliases.install(globals())

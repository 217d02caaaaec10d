"""The command line: builds and runs the programs, and presents what they measured."""

import autograder  # noqa: F401  (its table of aliases serves this package too)

__all__ = ["api"]

"""The instructor's side: rehearsing, the handout, Gradescope, and grading a class."""

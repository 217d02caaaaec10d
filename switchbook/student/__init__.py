"""The student's side of an assignment: the working copy, building, running and feedback."""

"""The files that Moodle, Canvas and Gradescope hand out and take back."""

"""The HTML report, and the comparison of two results files."""

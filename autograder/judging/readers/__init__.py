"""Turns the files that people hand in into figures to judge."""

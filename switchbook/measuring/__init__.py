"""Builds the programs, runs them, and counts what they do."""

"""Measures of the computer players."""

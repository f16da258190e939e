"""Grades a class. docs/grading.md describes it."""

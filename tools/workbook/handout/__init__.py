"""Writes what instructors give out: a students' repository, and an autograder."""

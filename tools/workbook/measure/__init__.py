"""Measures the simulator and the grader, for docs/simulator-accuracy.md and docs/grading.md."""

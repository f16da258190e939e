"""Measurements of the simulator itself. docs/simulator-accuracy.md says how to run them."""

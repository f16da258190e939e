"""Draws the simulator's reports as one self-contained HTML page."""

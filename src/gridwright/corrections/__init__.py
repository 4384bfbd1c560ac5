"""Corrections by hand: edited cells, redrawn lines, undo and redo."""

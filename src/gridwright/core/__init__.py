"""What every stage builds on: the grid, findings, limits, bytes and files."""

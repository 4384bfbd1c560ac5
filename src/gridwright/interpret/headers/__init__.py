"""Which rows are the header, and each column's path in it."""

"""A sheet is not a table: find the tables in one, whatever file it came from."""

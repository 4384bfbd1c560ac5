"""Each body row's label, path and role."""

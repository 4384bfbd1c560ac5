"""A table among the rest of its page, and over several pages."""

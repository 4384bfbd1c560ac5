"""The documents that a batch reads."""

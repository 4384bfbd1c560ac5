"""How a table has changed against its contract: header, notation, shape and values."""

"""The decoder: from the model's odds to tables whose grids are valid."""

"""From a grid to named columns over body rows."""

"""One module for each format. `writers/registry.py` lists them."""

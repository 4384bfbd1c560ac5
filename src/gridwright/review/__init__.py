"""The review page and its HTTP API."""

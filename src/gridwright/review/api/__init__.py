"""The HTTP API behind the review page and the browser extension."""

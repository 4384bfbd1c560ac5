"""Plain-text formats: CSV, JSON and our own `cells`."""

"""Table models that run only when asked for: Table Transformer and vision models."""

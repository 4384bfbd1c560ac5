"""The rows and columns that are exported, as text or typed."""

"""Templates: the settings that read one table right, applied to documents like its own."""

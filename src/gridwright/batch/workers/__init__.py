"""The processes that read a batch's documents."""

"""The dataset that a batch writes."""
